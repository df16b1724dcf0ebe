// Guards a port of its own, and calls at it from other addresses of this host. It needs 10.N.0.1
// and fd00:N::1 for N of 1, 2 and 200.
#include <fmt/core.h>
#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>

#include "platform/descriptor.hpp"
#include "support/scenarios.hpp"
#include "transport/ucx/host_filter.hpp"
#include "util/bytes.hpp"

namespace {

using namespace isomer;

struct Endpoint {
  explicit Endpoint(const std::string& host) {
    addrinfo* found = nullptr;
    REQUIRE(getaddrinfo(host.c_str(), nullptr, nullptr, &found) == 0);
    socket = Descriptor(::socket(found->ai_family, SOCK_STREAM | SOCK_NONBLOCK, 0));
    REQUIRE(bind(socket.get(), found->ai_addr, found->ai_addrlen) == 0);
    freeaddrinfo(found);
  }

  bool connects_to(const Endpoint& listener) const {
    sockaddr_storage address{};
    socklen_t size = sizeof address;
    getsockname(listener.socket.get(), reinterpret_cast<sockaddr*>(&address), &size);
    static_cast<void>(connect(socket.get(), reinterpret_cast<sockaddr*>(&address), size));
    pollfd answer{socket.get(), POLLOUT, 0};
    return poll(&answer, 1, 200) == 1 && answer.revents == POLLOUT;
  }

  Descriptor socket;
};

template <bool IsIpv6>
void guard_a_port() {
  const auto name = [](int host) {
    return IsIpv6 ? fmt::format("fd00:{}::1", host) : fmt::format("10.{}.0.1", host);
  };
  // More hosts than the kernel has room for, all near the second.
  for (const std::uint32_t count : {1, 5000}) {
    std::vector<transport::HostAddress> hosts;
    for (std::uint32_t host = 0; host < count; ++host) {
      hosts.push_back(IsIpv6 ? transport::HostAddress{4, {0xfd000002, 0, 0, 1 + 13 * host}}
                             : transport::HostAddress{1, {0x0a020001 + 13 * host}});
    }
    const Endpoint listener(name(1));
    REQUIRE(listen(listener.socket.get(), 8) == 0);
    const Endpoint early(name(200));
    REQUIRE(early.connects_to(listener) && write(early.socket.get(), "x", 1) == 1);
    const Descriptor accepted(accept4(listener.socket.get(), nullptr, nullptr, SOCK_NONBLOCK));

    transport::HostFilter(hosts).attach_to(transport::tcp_listeners().at(0));
    char byte = 0;
    REQUIRE(read(accepted.get(), &byte, 1) < 0);
    REQUIRE(Endpoint(name(2)).connects_to(listener));
    REQUIRE(!Endpoint(name(200)).connects_to(listener));
  }
}

}  // namespace

int main(int argc, char** argv) {
  return testing_support::play({{"IPv4", guard_a_port<false>}, {"IPv6", guard_a_port<true>}}, argc,
                               argv);
}

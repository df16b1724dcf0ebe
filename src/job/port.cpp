#include "job/port.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <ifaddrs.h>
#include <netinet/tcp.h>
#include <poll.h>

#include <algorithm>
#include <sstream>

#include "job/environment.hpp"
#include "platform/random.hpp"
#include "progress/wait.hpp"
#include "util/error.hpp"
#include "util/hash.hpp"
#include "util/standard_streams.hpp"

namespace isomer::job {
namespace {

using namespace std::chrono_literals;
using PortClock = std::chrono::steady_clock;
using Secret = std::array<std::uint64_t, 2>;

constexpr auto time_to_reach_a_host = 10s;
constexpr std::size_t most_addresses_in_a_name = 16;  // it must fit MPICH's 255 characters
constexpr std::size_t most_waiting_callers = 256;
constexpr std::uint64_t longest_swap = gibibyte;
constexpr std::byte go{1};

/// What a name says.
struct PortAddress {
  std::string encode() const {
    const std::string fields =
        fmt::format("isomer:{:x}:{:x}:{:x}:{:x}", host, fmt::join(mark_and_secret, ":"), number,
                    fmt::join(addresses, ":"));
    return fmt::format("{}:{:x}", fields, hash_of(fields));
  }

  /// The last field shows at once if a name has been cut or changed.
  static PortAddress decode(const std::string& name) {
    std::string spaced = name;
    std::ranges::replace(spaced, ':', ' ');
    std::istringstream fields(spaced);
    PortAddress port;
    fields >> spaced >> std::hex >> port.host;
    for (std::uint64_t& word : port.mark_and_secret) fields >> word;
    fields >> port.number;
    for (std::uint64_t next = 0; fields >> next && !fields.eof();)
      port.addresses.push_back(static_cast<std::uint32_t>(next));
    if (port.encode() != name) fail("'{}' is not a name that MPI_Open_port has given", name);
    return port;
  }

  std::uint64_t host = 0;
  std::array<std::uint64_t, 3> mark_and_secret{};
  std::uint16_t number = 0;
  std::vector<std::uint32_t> addresses{};  // the last is the loopback's
};

std::vector<std::uint32_t> outside_addresses() {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) fail_system_call("list this host's addresses");
  std::vector<std::uint32_t> found;
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    if (entry->ifa_addr == nullptr || entry->ifa_addr->sa_family != AF_INET) continue;
    const std::uint32_t address =
        ntohl(load_unaligned<sockaddr_in>(entry->ifa_addr).sin_addr.s_addr);
    if (address >> IN_CLASSA_NSHIFT != IN_LOOPBACKNET && found.size() < most_addresses_in_a_name)
      found.push_back(address);
  }
  freeifaddrs(first);
  return found;
}

/// Calls `bind` or `connect` on a new socket, which never blocks. Empty if that fails.
Descriptor open_tcp_socket(decltype(::connect)& call, std::uint32_t address, std::uint16_t port) {
  occupy_closed_streams();
  Descriptor made(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (!made) fail_system_call("make a socket");
  const int yes = 1;
  setsockopt(made.get(), IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
  const sockaddr_in where{AF_INET, htons(port), {htonl(address)}, {}};
  const bool is_done =
      call(made.get(), reinterpret_cast<const sockaddr*>(&where), sizeof where) == 0;
  return is_done || errno == EINPROGRESS ? std::move(made) : Descriptor();
}

template <class Done>
void await_other_group(const char* what, Done done) {
  wait_until(done, [what](Awaited& awaited) {
    awaited = {.what = what, .ranks = {}, .is_beyond_launcher = true};
  });
}

bool has_run_out(Patience patience, PortClock::time_point since) {
  return patience && PortClock::now() - since > *patience;
}

/// For words so short that a socket always has room for them.
void send_word(const Descriptor& socket, ConstBytes word) noexcept {
  send(socket.get(), word.data(), word.size(), MSG_NOSIGNAL);
}

enum class Heard { nothing_yet, the_word, another };

/// Takes `word` once all of it has come. A connection that has failed says `another`.
Heard listen_for(const Descriptor& socket, ConstBytes word) noexcept {
  std::array<std::byte, sizeof(Secret)> heard{};
  const ssize_t size = recv(socket.get(), heard.data(), word.size(), MSG_PEEK);
  if (size < 0 ? errno == EAGAIN : size != 0 && size < std::ssize(word)) return Heard::nothing_yet;
  const bool is_whole = size > 0 && recv(socket.get(), heard.data(), word.size(), 0) == size;
  return is_whole && std::ranges::equal(word, std::span(heard).first(word.size())) ? Heard::the_word
                                                                                   : Heard::another;
}

ConstBytes mark_in(const std::array<std::uint64_t, 3>& words) { return bytes_of(words[0]); }
ConstBytes secret_in(const std::array<std::uint64_t, 3>& words) {
  return bytes_of(words).last(sizeof(Secret));
}

bool is_established(const Descriptor& socket) noexcept {
  pollfd state{socket.get(), POLLOUT, 0};
  return poll(&state, 1, 0) == 1 && state.revents == POLLOUT;
}

/// Whether the call has moved bytes. It fails if the other end has gone.
bool has_moved(ssize_t result) {
  if (result == 0) errno = ECONNRESET;
  if (result <= 0 && errno != EAGAIN && errno != EINTR) fail_system_call("talk to the other group");
  return result > 0;
}

}  // namespace

Port::Port(Reach reach)
    : mark_and_secret_(random_secret<decltype(mark_and_secret_)>()),
      listener_(
          open_tcp_socket(::bind, reach == Reach::any_host ? INADDR_ANY : INADDR_LOOPBACK, 0)) {
  sockaddr_in own{};
  socklen_t size = sizeof own;
  if (!listener_ || listen(listener_.get(), SOMAXCONN) != 0 ||
      getsockname(listener_.get(), reinterpret_cast<sockaddr*>(&own), &size) != 0) {
    fail_system_call("listen on a TCP port");
  }
  PortAddress address{machine_key(), mark_and_secret_, ntohs(own.sin_port)};
  if (reach == Reach::any_host) address.addresses = outside_addresses();
  address.addresses.push_back(INADDR_LOOPBACK);
  name_ = address.encode();
}

void Port::close() noexcept {
  const std::lock_guard guard(mutex_);
  listener_ = {};
  callers_.clear();
}

Descriptor Port::try_accept() {
  const std::lock_guard guard(mutex_);
  if (!listener_) fail("the port has been closed");
  for (auto caller = callers_.begin(); caller != callers_.end();) {
    const Heard heard = listen_for(*caller, secret_in(mark_and_secret_));
    if (heard == Heard::nothing_yet) {
      ++caller;
      continue;
    }
    Descriptor taken = std::move(*caller);
    caller = callers_.erase(caller);
    if (heard == Heard::the_word) return taken;
  }
  Descriptor caller(accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
  if (!caller && errno != EAGAIN && errno != ECONNABORTED) fail_system_call("accept on a port");
  if (!caller) return {};
  send_word(caller, mark_in(mark_and_secret_));
  if (callers_.size() == most_waiting_callers) callers_.erase(callers_.begin());
  callers_.push_back(std::move(caller));
  return {};
}

Descriptor Port::accept(Patience patience) {
  occupy_closed_streams();
  const auto start = PortClock::now();
  Descriptor chosen;
  await_other_group("a connection to its port", [&] {
    if (!chosen && has_run_out(patience, start))
      fail("nobody has connected in {} s", patience->count());
    if (!chosen && (chosen = try_accept())) send_word(chosen, bytes_of(go));
    const Heard heard = chosen ? listen_for(chosen, bytes_of(go)) : Heard::nothing_yet;
    if (heard == Heard::another) chosen = {};
    return heard == Heard::the_word;
  });
  return chosen;
}

Descriptor connect_to_port(const std::string& name, Patience patience) {
  const PortAddress port = PortAddress::decode(name);
  std::vector<Descriptor> attempts;
  for (const std::uint32_t address : port.addresses) {
    if ((address == INADDR_LOOPBACK) != (port.host == machine_key())) continue;
    if (Descriptor attempt = open_tcp_socket(::connect, address, port.number))
      attempts.push_back(std::move(attempt));
  }

  const auto start = PortClock::now();
  bool has_given_secret = false;
  await_other_group("the port's owner to accept", [&] {
    for (auto attempt = attempts.begin(); attempt != attempts.end();) {
      const Heard heard =
          listen_for(*attempt, has_given_secret ? bytes_of(go) : mark_in(port.mark_and_secret));
      if (heard == Heard::the_word) {
        std::swap(*attempt, attempts.front());
        attempts.resize(1);
        send_word(attempts.front(),
                  has_given_secret ? bytes_of(go) : secret_in(port.mark_and_secret));
        return std::exchange(has_given_secret, true);
      }
      const bool is_lost = heard == Heard::another ||
                           (has_run_out(time_to_reach_a_host, start) && !is_established(*attempt));
      attempt = is_lost ? attempts.erase(attempt) : attempt + 1;
    }
    if (attempts.empty()) fail("the port is closed, or its host cannot be reached");
    if (has_run_out(patience, start))
      fail("the port's owner has not accepted in {} s", patience->count());
    return false;
  });
  return std::move(attempts.front());
}

std::vector<std::byte> swap_over(int socket, ConstBytes own) {
  std::uint64_t size = own.size();
  std::vector<std::byte> outgoing(bytes_of(size).begin(), bytes_of(size).end());
  outgoing.insert(outgoing.end(), own.begin(), own.end());
  std::optional<std::vector<std::byte>> theirs;
  ConstBytes to_send = outgoing;
  Bytes to_receive = writable_bytes_of(size);
  await_other_group("the other group", [&] {
    if (!to_send.empty()) {
      const ssize_t sent =
          send(socket, to_send.data(), to_send.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
      if (has_moved(sent)) to_send = to_send.subspan(static_cast<std::size_t>(sent));
    }
    if (!to_receive.empty()) {
      const ssize_t got = recv(socket, to_receive.data(), to_receive.size(), MSG_DONTWAIT);
      if (has_moved(got)) to_receive = to_receive.subspan(static_cast<std::size_t>(got));
    }
    if (to_receive.empty() && !theirs) {
      if (size > longest_swap) fail("the other end of the socket is not in a call of Isomer's");
      to_receive = theirs.emplace(size);
    }
    return to_send.empty() && to_receive.empty();
  });
  return std::move(*theirs);
}

}  // namespace isomer::job

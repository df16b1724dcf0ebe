#include "platform/unix_socket.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <string>

#include "platform/random.hpp"
#include "util/error.hpp"
#include "util/standard_streams.hpp"

namespace isomer {
namespace {

/// Beyond this many callers without a word, the oldest is dropped.
constexpr std::size_t most_silent_callers = 256;

/// A caller's first message.
struct Greeting {
  decltype(Invitation::secret) secret;
  std::int64_t rank;
};

std::string socket_name_of(const Invitation& invitation) {
  return fmt::format("isomer.{:016x}", invitation.name);
}

/// Calls `bind` or `connect` on a new socket.
Descriptor open_unix_socket(decltype(::connect)& call, std::string_view name, int flags) {
  occupy_closed_streams();
  Descriptor made(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | flags, 0));
  if (!made) fail_system_call("make a Unix socket");
  sockaddr_un address{AF_UNIX, {}};  // a path that starts with a null is an abstract name
  const std::size_t length = name.copy(address.sun_path + 1, sizeof address.sun_path - 1);
  const auto size = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + 1 + length);
  if (TEMP_FAILURE_RETRY(call(made.get(), reinterpret_cast<sockaddr*>(&address), size)) != 0) {
    return {};
  }
  return made;
}

/// A message with room for descriptors.
struct SocketMessage {
  explicit SocketMessage(ConstBytes bytes) noexcept
      : data{const_cast<std::byte*>(bytes.data()), bytes.size()},
        header{nullptr, 0, &data, 1, control.data(), sizeof control, 0} {}

  alignas(cmsghdr)
      std::array<char, CMSG_SPACE(UnixConnection::most_descriptors * sizeof(int))> control{};
  iovec data;
  msghdr header;
};

/// The kernel counts all of a user's descriptors that are under way against the sender's limit on
/// open ones, and a node may have more ranks than the usual soft limit.
ssize_t send_within_hard_limit(int socket, const msghdr& message) noexcept {
  const auto attempt = [&] { return TEMP_FAILURE_RETRY(sendmsg(socket, &message, MSG_NOSIGNAL)); };
  if (const ssize_t sent = attempt(); sent >= 0 || errno != ETOOMANYREFS) return sent;
  rlimit usual{};
  getrlimit(RLIMIT_NOFILE, &usual);
  const rlimit raised{usual.rlim_max, usual.rlim_max};
  setrlimit(RLIMIT_NOFILE, &raised);
  const ssize_t sent = attempt();
  setrlimit(RLIMIT_NOFILE, &usual);
  return sent;
}

}  // namespace

Descriptor listen_on_unix_name(std::string_view name) {
  Descriptor bound = open_unix_socket(::bind, name, SOCK_NONBLOCK);
  if (bound ? listen(bound.get(), SOMAXCONN) != 0 : errno != EADDRINUSE) {
    fail_system_call("listen on a Unix socket");
  }
  return bound;
}

Descriptor connect_to_unix_name(std::string_view name, int flags) {
  return open_unix_socket(::connect, name, flags);
}

UnixConnection::UnixConnection(const Invitation& invitation, int own_rank)
    : socket_(connect_to_unix_name(socket_name_of(invitation))), caller_(own_rank) {
  if (!socket_) fail_system_call("connect to a Unix socket");
  send(bytes_of(Greeting{invitation.secret, own_rank}));
}

void UnixConnection::send(ConstBytes message, std::span<const int> descriptors) const {
  SocketMessage whole(message);
  cmsghdr* const rights = CMSG_FIRSTHDR(&whole.header);
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  rights->cmsg_len = CMSG_LEN(descriptors.size_bytes());
  std::ranges::copy(descriptors, reinterpret_cast<int*>(CMSG_DATA(rights)));
  whole.header.msg_controllen = CMSG_SPACE(descriptors.size_bytes());
  if (send_within_hard_limit(socket_.get(), whole.header) < 0) {
    fail_system_call("send on a Unix socket");
  }
}

std::vector<Descriptor> UnixConnection::receive(Bytes into) const {
  SocketMessage whole(into);
  const ssize_t size = TEMP_FAILURE_RETRY(recvmsg(socket_.get(), &whole.header, MSG_CMSG_CLOEXEC));
  std::vector<Descriptor> descriptors;
  if (const cmsghdr* const rights = size > 0 ? CMSG_FIRSTHDR(&whole.header) : nullptr) {
    const std::span numbers(reinterpret_cast<const int*>(CMSG_DATA(rights)),
                            (rights->cmsg_len - CMSG_LEN(0)) / sizeof(int));
    for (const int number : numbers) descriptors.emplace_back(number);
  }
  // The kernel drops the descriptors for which this process has no room.
  const bool has_lost_some = (whole.header.msg_flags & MSG_CTRUNC) != 0;
  if (size == std::ssize(into) && !has_lost_some) return descriptors;
  if (size >= 0) errno = has_lost_some ? EMFILE : ECONNRESET;
  fail_system_call("receive from a Unix socket");
}

ucred UnixConnection::peer() const noexcept {
  ucred credentials{};
  socklen_t size = sizeof credentials;
  getsockopt(socket_.get(), SOL_SOCKET, SO_PEERCRED, &credentials, &size);
  return credentials;
}

UnixListener::UnixListener()
    : invitation_(random_secret<Invitation>()),
      socket_(listen_on_unix_name(socket_name_of(invitation_))) {
  if (!socket_) fail_system_call("listen on a Unix socket");
}

UnixConnection UnixListener::accept() {
  for (;;) {
    if (std::optional<UnixConnection> proven = try_accept()) return std::move(*proven);
    std::vector<pollfd> awaited = events();
    poll(awaited.data(), awaited.size(), -1);
  }
}

std::optional<UnixConnection> UnixListener::try_accept() {
  for (std::size_t next = 0;;) {
    if (next == callers_.size()) {
      occupy_closed_streams();
      Descriptor caller(accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC));
      if (!caller && errno == EAGAIN) return std::nullopt;
      if (!caller) fail_system_call("accept on a Unix socket");
      if (callers_.size() == most_silent_callers) callers_.erase(callers_.begin());
      next = callers_.size();
      callers_.push_back(std::move(caller));
    }
    Greeting given{};
    if (recv(callers_[next].get(), &given, sizeof given, MSG_DONTWAIT) < 0 && errno == EAGAIN) {
      ++next;
      continue;
    }
    Descriptor caller = std::move(callers_[next]);
    callers_.erase(callers_.begin() + static_cast<std::ptrdiff_t>(next));
    if (given.secret == invitation_.secret)
      return UnixConnection(std::move(caller), static_cast<int>(given.rank));
  }
}

std::vector<pollfd> UnixListener::events() const {
  std::vector<pollfd> all{{socket_.get(), POLLIN, 0}};
  for (const Descriptor& caller : callers_) all.push_back({caller.get(), POLLIN, 0});
  return all;
}

}  // namespace isomer

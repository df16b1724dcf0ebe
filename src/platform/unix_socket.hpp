// Passing descriptors between processes of one job on one machine.
//
// The sockets lie in Linux's abstract namespace, so they leave no file, and work across user, PID
// and mount namespaces. Anybody on the machine can see their names and connect. So a listener has a
// secret too, which travels through the launcher, and it ignores whoever does not begin with that.
#pragma once

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "platform/descriptor.hpp"
#include "util/bytes.hpp"

namespace isomer {

/// What it takes to reach a listener.
struct Invitation {
  std::uint64_t name = 0;
  std::array<std::uint64_t, 2> secret{};
};

/// Its calls block, and fail if the other end has gone.
class UnixConnection {
 public:
  static constexpr std::size_t most_descriptors = 16;

  /// Does not wait for the listener to accept.
  UnixConnection(const Invitation& invitation, int own_rank);
  explicit UnixConnection(Descriptor socket, int caller = -1) noexcept
      : socket_(std::move(socket)), caller_(caller) {}

  /// At the listener's end: the rank that the caller gave.
  int caller() const noexcept { return caller_; }

  /// For `poll`.
  int descriptor() const noexcept { return socket_.get(); }

  /// `message` is not empty.
  void send(ConstBytes message, std::span<const int> descriptors = {}) const;

  /// The message must fill `into` exactly.
  std::vector<Descriptor> receive(Bytes into) const;

  /// The other end's process and user, as this process's namespaces number them.
  ucred peer() const noexcept;

 private:
  Descriptor socket_;
  int caller_;
};

class UnixListener {
 public:
  UnixListener();

  const Invitation& invitation() const noexcept { return invitation_; }

  /// The next caller that has given the secret. A stranger who stays silent holds nobody up.
  UnixConnection accept();
  std::optional<UnixConnection> try_accept();

  /// For `poll`: one of these is ready when `try_accept` has something to do.
  std::vector<pollfd> events() const;

 private:
  Invitation invitation_;
  Descriptor socket_;
  std::vector<Descriptor> callers_;  // that have yet to give the secret, oldest first
};

/// A socket that listens on `name`. Empty if another has that name.
Descriptor listen_on_unix_name(std::string_view name);

/// Empty, with `errno` set, if there is no listener, or with SOCK_NONBLOCK if its queue is full.
Descriptor connect_to_unix_name(std::string_view name, int flags = 0);

}  // namespace isomer

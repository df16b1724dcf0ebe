#include "parent.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <csignal>

#include "util/error.hpp"

namespace isomer::oshrun {

Parent::Parent() : process_(getppid()) { close_range(3, ~0U, 0); }

void Parent::tell(const Words& variables) const {
  for (const std::string& variable : variables) {
    if (send(STDIN_FILENO, variable.c_str(), variable.size() + 1, MSG_NOSIGNAL) < 0) {
      fail("--adopt-parent is for the library's own use, and process {} has not asked for it",
           process_);
    }
  }
  shutdown(STDIN_FILENO, SHUT_WR);
}

pollfd Parent::event() noexcept { return {STDIN_FILENO, POLLIN, 0}; }

bool Parent::has_exited() const {
  pollfd end = event();
  return poll(&end, 1, 0) > 0 || getppid() != process_;  // a child of its may hold the socket
}

void Parent::terminate() const {
  constexpr int time_to_obey_ms = 1000;
  if (has_exited()) return;
  kill(process_, SIGTERM);
  pollfd end = event();
  poll(&end, 1, time_to_obey_ms);
  if (!has_exited()) kill(process_, SIGKILL);
}

}  // namespace isomer::oshrun

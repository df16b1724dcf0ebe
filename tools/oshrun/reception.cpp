#include "reception.hpp"

#include "util/error.hpp"

namespace isomer::oshrun {

void Reception::serve() {
  while (const std::optional<UnixConnection> rank = listener_.try_accept()) {
    std::optional<pid_t>& process = processes_.at(rank->caller());
    const bool is_first = !process;
    if (is_first) process = rank->peer().pid;
    try {
      rank->send(bytes_of(is_first), records_);
    } catch (const Error&) {  // the rank has died, or now fails, and the supervisor hears of either
    }
  }
}

}  // namespace isomer::oshrun

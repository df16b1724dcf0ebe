// Where each rank calls once as it joins, and gets the records that it shares with the launcher.
// `job/shared_records.hpp` gives the exchange.
#pragma once

#include <sys/types.h>

#include <optional>
#include <vector>

#include "platform/unix_socket.hpp"

namespace isomer::oshrun {

class Reception {
 public:
  /// `records` are descriptors, which outlive it.
  Reception(int ranks, std::vector<int> records)
      : records_(std::move(records)), processes_(ranks) {}

  const Invitation& invitation() const noexcept { return listener_.invitation(); }
  std::vector<pollfd> events() const { return listener_.events(); }

  /// Answers those who have called.
  void serve();

  /// The process that joined as `rank`, which may be a descendant of the one that was started, in a
  /// PID namespace of its own. 0 until there is one.
  pid_t process_of(int rank) const { return processes_.at(rank).value_or(0); }

 private:
  UnixListener listener_;
  std::vector<int> records_;
  std::vector<std::optional<pid_t>> processes_;  // by rank
};

}  // namespace isomer::oshrun

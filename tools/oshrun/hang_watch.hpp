// Looks at the ranks' waits now and then, and says when the job hangs.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "wait_board.hpp"

namespace isomer::oshrun {

class HangWatch {
 public:
  /// The processes are those that oshrun started, by rank.
  HangWatch(const WaitBoard& board, std::vector<pid_t> processes, bool checks)
      : board_(board), processes_(std::move(processes)), checks_(checks) {}

  static constexpr std::chrono::milliseconds between_looks{250};

  void note_exit(int rank) { processes_[static_cast<std::size_t>(rank)] = 0; }

  /// Under --check, gives the report of a deadlock. Otherwise it prints one, once, when all ranks
  /// have been blocked for long.
  std::optional<std::string> look();

  /// What every rank is doing now, as lines that each start with a line end.
  std::string describe() const { return describe(read_job()); }

 private:
  JobState read_job() const;
  std::string describe(const JobState& job) const;

  const WaitBoard& board_;
  std::vector<pid_t> processes_;  // 0 once it has exited
  bool checks_;
  JobState last_look_;
  bool has_reported_ = false;
};

}  // namespace isomer::oshrun

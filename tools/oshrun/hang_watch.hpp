// Looks at the ranks' waits now and then, and says when the job hangs.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "reception.hpp"
#include "wait_board.hpp"

namespace isomer::oshrun {

class HangWatch {
 public:
  HangWatch(const WaitBoard& board, const Reception& reception, int ranks, bool checks)
      : board_(board), reception_(reception), has_exited_(ranks), checks_(checks) {}

  static constexpr std::chrono::milliseconds between_looks{250};

  void note_exit(int rank) { has_exited_[static_cast<std::size_t>(rank)] = true; }

  /// Under --check, gives the report of a deadlock. Otherwise it prints one, once, when all ranks
  /// have been blocked for long.
  std::optional<std::string> look();

  /// What every rank is doing now, as lines that each start with a line end.
  std::string describe() const { return describe(read_job()); }

 private:
  JobState read_job() const;
  std::string describe(const JobState& job) const;

  const WaitBoard& board_;
  const Reception& reception_;
  std::vector<bool> has_exited_;  // by rank
  bool checks_;
  JobState last_look_;
  bool has_reported_ = false;
};

}  // namespace isomer::oshrun

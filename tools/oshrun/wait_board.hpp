// The memory in which the ranks note their long waits, as oshrun reads it.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "diagnostics/wait_note.hpp"
#include "rank_records.hpp"

namespace isomer::oshrun {

struct ThreadWait {
  std::string call;
  std::string what;
  std::uint64_t caller = 0;
  std::vector<int> ranks{};  // see `Awaited`
  bool needs_all = true;
  bool is_polling = false;
  std::chrono::nanoseconds idle{};
  std::uint64_t identity = 0;  // differs between any two of a rank's waits
  std::uint64_t polls = 0;
};

struct RankState {
  enum class Kind { active, blocked, gone } kind = Kind::active;
  std::vector<ThreadWait> waits{};  // an active rank may have some too
  std::string position{};           // of one that has none, if it is known: "in main at heat.c:12"
};

/// By rank.
using JobState = std::vector<RankState>;

class WaitBoard {
 public:
  /// With too low a limit on file size there is none, and every rank seems active.
  explicit WaitBoard(int ranks);

  const RankRecords& records() const noexcept { return notes_; }

  /// Ranks name each other by their numbers among all jobs, of which there are `numbers`.
  RankState read(int rank, int numbers) const;

 private:
  RankRecords notes_;
};

}  // namespace isomer::oshrun

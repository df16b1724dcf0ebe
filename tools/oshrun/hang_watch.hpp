// Looks at the ranks' waits now and then, and says when they hang. The ranks of all jobs count as
// one job here.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "jobs.hpp"

namespace isomer::oshrun {

class HangWatch {
 public:
  HangWatch(const Jobs& jobs, bool checks) : jobs_(jobs), checks_(checks) {}

  static constexpr std::chrono::milliseconds between_looks{250};

  /// Under --check, gives the report of a deadlock. Otherwise it prints one, once, when all ranks
  /// have been blocked for long.
  std::optional<std::string> look();

  /// What every rank is doing now, as lines that each start with a line end.
  std::string describe() const { return describe(read_job()); }

 private:
  JobState read_job() const;
  std::string describe(JobState job) const;

  const Jobs& jobs_;
  bool checks_;
  JobState last_look_;
  bool has_reported_ = false;
};

}  // namespace isomer::oshrun

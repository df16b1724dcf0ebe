// `--report`: the memory in which the ranks count, and the page that is made of it.
#pragma once

#include <string>

#include "../command_line.hpp"
#include "../rank_records.hpp"
#include "../verdict.hpp"

namespace isomer::oshrun {

class JobReport {
 public:
  /// Before the job starts. Fails if the file cannot be written.
  JobReport(const Request& request, int ranks, int processors);

  const RankRecords& records() const noexcept { return records_; }

  /// When the ranks are gone. A failure is added to the verdict.
  void save(Verdict& verdict) const;

 private:
  const Request& request_;
  int ranks_;
  int processors_;
  RankRecords records_;
};

}  // namespace isomer::oshrun

// `--report`: the memory in which the ranks count, and the page that is made of it.
#pragma once

#include <filesystem>
#include <string>

#include "../command_line.hpp"
#include "../environment.hpp"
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

/// On several hosts rank 0 writes the page, which ISOMER_REPORT names to it.
class RemoteReport {
 public:
  /// Fails if the file cannot be written. Without `--report` it does nothing.
  RemoteReport(const Request& request, JobEnvironment& environment);

  /// When the job is over. If there is no new page, the verdict says so.
  void look_for_page(Verdict& verdict) const;

 private:
  std::string file_;
  std::filesystem::file_time_type old_page_;
};

}  // namespace isomer::oshrun

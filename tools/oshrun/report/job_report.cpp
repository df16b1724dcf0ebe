#include "job_report.hpp"

#include <fcntl.h>

#include "diagnostics/source_lines.hpp"
#include "page.hpp"
#include "platform/replace_file.hpp"
#include "util/error.hpp"

namespace isomer::oshrun {
namespace {

std::string programs_of(const Request& request) {
  std::string line;
  for (const Program& program : request.programs) {
    if (!line.empty()) line += " :";
    for (const std::string& word : program.command) line += (line.empty() ? "" : " ") + word;
  }
  return line;
}

std::string ending_of(const Verdict& verdict) {
  if (verdict.status == 0) return {};
  const std::string status = fmt::format("The job ended with status {}", verdict.status);
  if (verdict.signal != 0) return fmt::format("{}: oshrun got signal {}", status, verdict.signal);
  return verdict.reason.empty() ? status + '.' : status + ": " + verdict.reason;
}

/// The least time there is if the file is missing. Opening it makes NFS ask its server.
std::filesystem::file_time_type time_of_writing(const std::string& file) {
  const Descriptor opened(open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  std::error_code missing;
  return std::filesystem::last_write_time(file, missing);
}

}  // namespace

JobReport::JobReport(const Request& request, int ranks, int processors)
    : request_(request),
      ranks_(ranks),
      processors_(processors),
      records_("isomer-counts", ranks, sizeof(statistics::Record)) {
  require_replaceable(request.report_file);
  if (records_.data() == nullptr) {
    fail("--report needs {} bytes of shared memory, more than the limit on file size (ulimit -f)",
         static_cast<std::size_t>(ranks) * sizeof(statistics::Record));
  }
}

void JobReport::save(Verdict& verdict) const try {
  const std::span records(static_cast<const statistics::Record*>(records_.data()),
                          static_cast<std::size_t>(ranks_));
  const report::Circumstances circumstances{programs_of(request_),    ending_of(verdict),
                                            request_.simulated_nodes, processors_,
                                            request_.shares_malloc,   ranks_ > processors_};
  replace_file(
      request_.report_file,
      report::page(circumstances, report::add_up(records, statistics::Clock::now(), place_of)));
} catch (const std::exception& error) {
  verdict.add_failure(error.what());
}

RemoteReport::RemoteReport(const Request& request, JobEnvironment& environment) {
  if (request.report_file.empty()) return;
  require_replaceable(request.report_file);
  file_ = std::filesystem::absolute(request.report_file);
  old_page_ = time_of_writing(file_);
  assign(environment.job_wide, {"ISOMER_REPORT=" + file_});
}

void RemoteReport::look_for_page(Verdict& verdict) const {
  if (file_.empty() || time_of_writing(file_) != old_page_) return;
  // No failure, since this host may not see that folder.
  verdict.add_remark(fmt::format(
      "no page has come to '{}': rank 0 writes it on its own host, when the job finalises", file_));
}

}  // namespace isomer::oshrun

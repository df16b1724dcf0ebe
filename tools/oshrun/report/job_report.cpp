#include "job_report.hpp"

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
  const report::Circumstances circumstances{programs_of(request_), ending_of(verdict),
                                            request_.simulated_nodes, processors_,
                                            request_.shares_malloc};
  replace_file(request_.report_file,
               report::page(circumstances, report::add_up(records, statistics::Clock::now())));
} catch (const std::exception& error) {
  verdict.add_failure(error.what());
}

}  // namespace isomer::oshrun

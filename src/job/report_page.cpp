#include "job/report_page.hpp"

#include <sys/mman.h>
#include <sys/wait.h>

#include <filesystem>
#include <fstream>
#include <utility>

#include "diagnostics/statistics_packing.hpp"
#include "job/job.hpp"
#include "job/oshrun_program.hpp"
#include "job/services.hpp"
#include "job/shared_records.hpp"
#include "platform/replace_file.hpp"
#include "settings/settings.hpp"
#include "util/error.hpp"
#include "util/immortal.hpp"

namespace isomer::job::report_page {
namespace {

constexpr const char* counts_key = "counts";

/// Absolute, since the program may change its folder. Empty if this job writes no page.
Immortal<std::string> page_file;

Descriptor counts_of_all_ranks() {
  Descriptor counts(memfd_create("isomer-counts", MFD_CLOEXEC));
  if (!counts) fail_system_call("keep the counts");
  off_t end = 0;
  for (int other = 0; other < size(); ++other) {
    const Value words = lookup(counts_key, other);
    if (pwrite(counts.get(), words.data(), words.size(), end) != std::ssize(words))
      fail_system_call("keep the counts");
    end += std::ssize(words);
  }
  return counts;
}

void write_page() {
  std::vector<std::string> arguments{statistics::page_option, *page_file, std::to_string(size()),
                                     std::to_string(node_count()),
                                     ranks_outnumber_cores() ? "1" : "0"};
  std::ifstream command("/proc/self/cmdline");
  for (std::string word; std::getline(command, word, '\0');) arguments.push_back(word);
  const pid_t writer = start_oshrun(std::move(arguments), counts_of_all_ranks());
  TEMP_FAILURE_RETRY(waitpid(writer, nullptr, 0));  // it reports its own failure
}

}  // namespace

void prepare() {
  // A spawned job inherits the setting, and must not replace its parent's page.
  if (settings().report_file.empty() || !page_file->empty() || own_statistics() != nullptr ||
      was_spawned()) {
    return;
  }
  *page_file = std::filesystem::absolute(settings().report_file);
  if (rank() == 0) require_replaceable(*page_file);
}

void save() {
  if (page_file->empty()) return;
  const std::vector<statistics::PackedWord> words = statistics::pack(rank());
  job::exchange(counts_key, std::as_bytes(std::span(words)));
  try {
    if (rank() == 0) write_page();
  } catch (const Error& error) {  // the program's own results count for more
    report("warning", fmt::format("'{}' is not written: {}", *page_file, error.what()));
  }
}

void give_up() {
  static bool has_warned = false;
  if (page_file->empty() || rank() != 0 || std::exchange(has_warned, true)) return;
  report("warning", fmt::format("'{}' is not written, since a job with sessions has no common end",
                                *page_file));
}

}  // namespace isomer::job::report_page

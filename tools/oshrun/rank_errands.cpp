#include "rank_errands.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <cstring>
#include <sstream>

#include "command_line.hpp"
#include "diagnostics/last_words.hpp"
#include "diagnostics/source_lines.hpp"
#include "diagnostics/statistics_packing.hpp"
#include "options/lists.hpp"
#include "platform/replace_file.hpp"
#include "report/page.hpp"
#include "stack_report.hpp"
#include "util/error.hpp"

namespace isomer::oshrun {
namespace {

void print_last_words(const std::string& form, const std::string& before, const std::string& after,
                      const std::string& addresses) {
  const ProcessCode code(stdin);
  Stack stack;
  std::istringstream list(addresses);
  for (std::uint64_t address = 0; list >> std::hex >> address;)
    stack.push_back(code.locate(address));
  std::string where;
  if (form == last_words::backtrace) {
    where = describe_stack(stack);
  } else if (!stack.empty()) {
    where = form == last_words::running ? describe_position(stack) : place_of(stack.front());
    if (!where.empty()) where.insert(0, " ");
  }
  static_cast<void>(std::fputs((before + where + after + '\n').c_str(), stderr));  // in one write
}

/// They stay until oshrun exits. Only the pages that hold a count take memory.
std::span<const statistics::Record> read_records(std::size_t ranks) {
  void* const records = mmap(nullptr, ranks * sizeof(statistics::Record), PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (records == MAP_FAILED) fail_system_call("hold the ranks' counts");
  for (statistics::PackedWord word{}; std::fread(&word, sizeof word, 1, stdin) == 1;) {
    if (word.index >= ranks * statistics::words_per_record) fail("the ranks' counts are damaged");
    std::memcpy(static_cast<std::uint64_t*>(records) + word.index, &word.value, sizeof word.value);
  }
  return {static_cast<const statistics::Record*>(records), ranks};
}

void write_page(const Words& words) {
  const char* const preloaded = std::getenv("LD_PRELOAD");
  report::Circumstances circumstances;
  circumstances.programs = fmt::format("{}", fmt::join(words.begin() + 5, words.end(), " "));
  circumstances.nodes = count_of("nodes", words[3]);
  circumstances.processors = std::nullopt;
  circumstances.is_crowded = words[4] == "1";
  circumstances.shares_malloc = preloaded && std::strstr(preloaded, "libisomer_malloc") != nullptr;
  // The hosts' clocks have nothing in common, so no stopwatch that still runs is read on.
  const report::Totals totals =
      report::add_up(read_records(count_of("ranks", words[2])), {}, place_of);
  replace_file(words[1], report::page(circumstances, totals));
}

}  // namespace

bool run_errand(const Words& words) {
  if (words.size() == 5 && words[0] == last_words::option) {
    print_last_words(words[1], words[2], words[3], words[4]);
  } else if (words.size() >= 5 && words[0] == statistics::page_option) {
    write_page(words);
  } else {
    return false;
  }
  return true;
}

}  // namespace isomer::oshrun

// The report's page and its parts. It has no script, and loads nothing.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "totals.hpp"

namespace isomer::oshrun::report {

/// What oshrun knows beside the counts, as plain text.
struct Circumstances {
  std::string programs;
  std::string bad_ending;  // empty if the job ended well
  int nodes = 1;
  std::optional<int> processors =
      1;  // unknown under another launcher; with it, nodes are simulated
  bool shares_malloc = false;
  bool is_crowded = false;  // ranks outnumber processors
};

constexpr std::array<std::string_view, statistics::kind_count> kind_names{
    "MPI messages",   "MPI window accesses", "OpenSHMEM puts",
    "OpenSHMEM gets", "OpenSHMEM atomics",   "Parts of collectives"};

std::string page(const Circumstances& circumstances, const Totals& totals);

// Each gives the body of one section.
std::string findings(const Circumstances& circumstances, const Totals& totals);
std::string rank_times(const Totals& totals);
std::string call_table(const Totals& totals);
std::string site_table(const Totals& totals);
std::string heat_maps(const Totals& totals);
std::string size_histogram(const Totals& totals);
std::string path_table(const Totals& totals);
std::string group_table(const Totals& totals);
std::string file_table(const Totals& totals);

}  // namespace isomer::oshrun::report

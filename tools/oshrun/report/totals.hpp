// The ranks' counts, added up for the page. Times are in seconds.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "diagnostics/code_address.hpp"
#include "diagnostics/statistics_record.hpp"

namespace isomer::oshrun::report {

using statistics::ByKind;
using statistics::Volume;

struct RankTime {
  double whole = 0;
  double waiting = 0;
  double testing = 0;

  double idle_share() const noexcept { return whole > 0 ? (waiting + testing) / whole : 0; }
  RankTime& operator+=(const RankTime& more) noexcept;
};

struct CallWaits {
  std::string name;
  std::uint64_t waits = 0;
  double time = 0;
  double most_on_a_rank = 0;
  int that_rank = 0;
};

struct Totals {
  int ranks = 0;
  int ranks_per_cell = 1;
  int silent_ranks = 0;      // that never began to count
  int unfinished_ranks = 0;  // that never finalised
  std::vector<RankTime> times;
  RankTime time;                           // of all ranks
  std::vector<CallWaits> calls;            // the longest first
  std::vector<CallWaits> sites;            // likewise, by call and place
  std::vector<std::vector<ByKind>> cells;  // by origin, and then by target
  ByKind kinds{};
  std::array<ByKind, statistics::size_classes> sizes{};
  std::array<Volume, statistics::path_count> paths{};
  std::map<std::string, int> networks;  // how many ranks used each
  std::map<std::string, ByKind> groups;
  std::map<std::string, statistics::ReadsAndWrites> files;

  /// Such as "5" or "4–7": the ranks of one row or column.
  std::string ranks_of(std::size_t cell) const;
};

using CodePlacer = std::function<std::string(const CodeAddress&)>;

/// What is still running counts until `end`. Without `place_of` there are no sites.
Totals add_up(std::span<const statistics::Record> records, statistics::Clock::time_point end,
              const CodePlacer& place_of = {});

Volume sum_of(std::span<const Volume> volumes) noexcept;

}  // namespace isomer::oshrun::report

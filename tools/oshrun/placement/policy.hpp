// Where the user wants the ranks. As in Open MPI there are three steps: mapping gives each host and
// each part of it a number of ranks, ranking puts them in order, and binding sets their masks.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace isomer::oshrun {

/// The system's numbers of some hardware threads, ascending.
using Processors = std::vector<unsigned>;

enum class Level { hwthread, core, l1cache, l2cache, l3cache, numa, package, machine };

constexpr auto level_names = std::to_array<std::string_view>(
    {"hwthread", "core", "l1cache", "l2cache", "l3cache", "numa", "package", "machine"});

constexpr std::string_view word_for(Level level) { return level_names[static_cast<int>(level)]; }

/// Some neighbouring objects of one level, which count as one.
struct Unit {
  Level level = Level::machine;
  int objects = 1;
};

enum class Binding {
  usual,   // to the unit that is mapped by, or else `share`
  share,   // to an equal part of the cores, which leaves a rank's threads as much room as there is
  unit,    // to `bind_to`
  listed,  // to `listed`
  none,
};

struct Placement {
  // Among hosts
  int per_host = 0;                   // replaces every host's slots, unless it is 0
  bool per_host_is_limit = false;     // or else ranks may outnumber those slots too
  bool spreads_over_hosts = false;    // in turn, instead of filling one after another
  std::optional<bool> ranks_by_host;  // neighbouring ranks on different hosts; by default as mapped
  std::optional<bool> oversubscribes;  // if unset ranks may outnumber slots, but PE= must fit

  // On a host. A CPU is a core, or with `uses_hwthreads` a hardware thread.
  std::optional<Unit> map_by;
  int per_unit = 0;       // of ppr; 0 deals the ranks to the units in turn
  int cpus_per_rank = 0;  // of PE=
  bool uses_hwthreads = false;
  std::string cpu_set;              // hwloc's logical numbers of the CPUs to keep to; empty for all
  std::optional<Level> rank_by;     // `core` and below keep neighbouring ranks together
  bool ranks_across_units = false;  // in turn over the units of `map_by`, also under ppr
  Binding binding = Binding::usual;
  Unit bind_to;
  std::vector<Processors> listed;  // by local rank, and then again from the first
  std::optional<bool> overloads;   // whether ranks may share a CPU; if unset, as `oversubscribes`
  bool binding_is_optional = false;
  bool reports_bindings = false;
};

}  // namespace isomer::oshrun

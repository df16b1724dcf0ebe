// The options that say where ranks run.
#include "options/lists.hpp"
#include "options/placement_values.hpp"
#include "options/table.hpp"
#include "settings/values.hpp"

namespace isomer::oshrun {
namespace {

template <void (*set)(Placement&, std::string_view)>
void set_placement(Draft& draft, Values values) {
  set(draft.request.placement, values[0]);
}

void set_per_host(Draft& draft, int ranks, bool is_limit) {
  draft.request.placement.per_host = ranks;
  draft.request.placement.per_host_is_limit = is_limit;
}

void report_bindings(Draft& draft, Values /*values*/) {
  draft.request.placement.reports_bindings = true;
}

void set_display(Draft& draft, Values values) {
  for (const std::string& word : split(as_keyword(values[0]), ",")) {
    if (word != "bind" && word != "bindings" && word != "map") fail("it must be bind or map");
  }
  report_bindings(draft, values);
}

constexpr auto placement_table = std::to_array<Option>({
    {"-ppn -perhost", "N",
     [](Draft& draft, Values values) { set_per_host(draft, count_of("ranks", values[0]), false); },
     "give each host N slots"},
    {"-N -npernode", "N",
     [](Draft& draft, Values values) { set_per_host(draft, count_of("ranks", values[0]), true); },
     "the same, and never more ranks"},
    {"--map-by", "WHAT", set_placement<set_map_by>,
     "slot, node, an object or ppr:N:OBJECT; :PE=N gives a rank N cores"},
    {"--rank-by", "WHAT", set_placement<set_rank_by>, "slot, node, fill, span or an object"},
    {"--bind-to", "WHAT", set_placement<set_bind_to>,
     "share (default), none, or an object: hwthread, core, l3cache, numa, package"},
    {"--cpu-set --cpu-list", "LIST", set_placement<set_cpu_set>,
     "keep to these cores, as in 0-3,8"},
    {"--use-hwthread-cpus", "",
     [](Draft& draft, Values) { draft.request.placement.uses_hwthreads = true; },
     "count hardware threads instead of cores"},
    {"--oversubscribe", "",
     [](Draft& draft, Values) { draft.request.placement.oversubscribes = true; },
     "let ranks share cores even under PE=N; otherwise they always may"},
    {"--nooversubscribe", "",
     [](Draft& draft, Values) { draft.request.placement.oversubscribes = false; },
     "refuse more ranks than slots"},
    {"--report-bindings", "", report_bindings, "print each rank's host and processors"},
    {"--display-map --display-devel-map -print-rank-map", "", report_bindings},
    {"--display", "WHAT", set_display},

    // Open MPI's older forms
    {"-pernode", "", [](Draft& draft, Values) { set_per_host(draft, 1, true); }},
    {"-npersocket", "N",
     [](Draft& draft, Values values) {
       set_map_by(draft.request.placement, fmt::format("ppr:{}:socket", values[0]));
     }},
    {"-cpus-per-proc -cpus-per-rank", "N",
     [](Draft& draft, Values values) {
       draft.request.placement.cpus_per_rank = count_of("CPUs for a rank", values[0]);
     }},
    {"-bynode", "", [](Draft& draft, Values) { set_map_by(draft.request.placement, "node"); }},
    {"-byslot", "", [](Draft& draft, Values) { set_map_by(draft.request.placement, "slot"); }},
    {"-bycore", "", [](Draft& draft, Values) { set_map_by(draft.request.placement, "core"); }},
    {"-bysocket", "", [](Draft& draft, Values) { set_map_by(draft.request.placement, "socket"); }},
    {"-bind-to-core", "",
     [](Draft& draft, Values) { set_bind_to(draft.request.placement, "core"); }},
    {"-bind-to-socket", "",
     [](Draft& draft, Values) { set_bind_to(draft.request.placement, "socket"); }},
    {"-bind-to-none", "",
     [](Draft& draft, Values) { set_bind_to(draft.request.placement, "none"); }},
});

}  // namespace

std::span<const Option> placement_options() { return placement_table; }

}  // namespace isomer::oshrun

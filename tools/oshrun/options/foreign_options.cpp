// Options that tune Open MPI or MPICH themselves. Most mean nothing here, and are ignored with one
// line. Those that would move ranks or set their variables are honoured or refused.
#include "options/lists.hpp"
#include "options/table.hpp"
#include "settings/values.hpp"

namespace isomer::oshrun {
namespace {

struct Synonym {
  std::string_view parameter;
  const char* option;
};

constexpr auto synonyms = std::to_array<Synonym>({
    {"hwloc_base_binding_policy", "--bind-to"},
    {"hwloc_default_binding_policy", "--bind-to"},
    {"hwloc_base_cpu_set", "--cpu-set"},
    {"rmaps_base_mapping_policy", "--map-by"},
    {"rmaps_default_mapping_policy", "--map-by"},
    {"rmaps_base_ranking_policy", "--rank-by"},
    {"orte_default_hostfile", "--hostfile"},
    {"prte_default_hostfile", "--hostfile"},
});

/// These take a truth value.
constexpr auto switch_synonyms = std::to_array<Synonym>({
    {"rmaps_base_oversubscribe", "--oversubscribe"},
    {"rmaps_base_no_oversubscribe", "--nooversubscribe"},
    {"hwloc_base_report_bindings", "--report-bindings"},
    {"hwloc_base_use_hwthreads_as_cpus", "--use-hwthread-cpus"},
});

bool places_ranks(std::string_view name) {
  if (name.ends_with("_verbose") || name.starts_with("hwloc_base_mem_")) return false;
  return name.starts_with("rmaps") || name.starts_with("hwloc_") || name == "orte_rankfile";
}

void set_parameter(Draft& draft, Values values) {
  const std::string& name = values[0];
  const auto begins_it = [&](std::string_view prefix) { return name.starts_with(prefix); };
  if (const auto* const same = std::ranges::find(synonyms, name, &Synonym::parameter);
      same != synonyms.end()) {
    take_option(draft, Words{same->option, values[1]});
  } else if (const auto* const flag = std::ranges::find(switch_synonyms, name, &Synonym::parameter);
             flag != switch_synonyms.end()) {
    const std::optional<bool> is_on = parse_switch(values[1]);
    if (!is_on) fail("its value must be 0 or 1");
    if (*is_on) take_option(draft, Words{flag->option});
  } else if (name == "mca_base_env_list") {
    for (const std::string& entry : split(values[1], ";")) {
      if (!entry.empty()) take_option(draft, Words{"-x", entry});
    }
  } else if (places_ranks(name)) {
    fail("that would place ranks; use --map-by, --rank-by or --bind-to");
  } else if (std::ranges::any_of(std::array{"plm", "oob", "routed", "orte_", "prte_"}, begins_it)) {
    draft.request.parameters.push_back(name + '=' + values[1]);
  } else {
    draft.request.ignored.push_back(fmt::format("--mca {} {}", name, values[1]));
  }
}

constexpr auto parameter_table = std::to_array<Option>({
    {"--mca", "NAME VALUE", set_parameter, "ignored, unless it places ranks or reaches hosts"},
    {"--gmca --omca --prtemca --pmixmca --gpmixmca", "NAME VALUE", set_parameter},
});

constexpr auto ignored_table = std::to_array<Option>({
    {"--tune -am --prefix --launch-agent --personality --tmpdir", "VALUE", nullptr},
    {"-iface -demux -topolib -rmk -launcher-exec -bootstrap-exec -localhost", "VALUE", nullptr},
    {"--noprefix --enable-orterun-prefix-by-default --leave-session-attached --novm", "", nullptr},
    {"--display-allocation --show-progress -v --verbose -print-all-exitcodes", "", nullptr},
    {"-enable-x -disable-x -disable-hostname-propagation", "", nullptr},
});

}  // namespace

std::span<const Option> parameter_options() { return parameter_table; }
std::span<const Option> ignored_options() { return ignored_table; }

}  // namespace isomer::oshrun

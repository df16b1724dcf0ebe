#include "settings/settings.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <mutex>
#include <numeric>
#include <utility>
#include <vector>

#include "settings/catalogue.hpp"
#include "settings/kinds.hpp"
#include "util/error.hpp"

namespace isomer {
namespace {

namespace kinds = setting_kinds;

struct Setting {
  const char* name;
  kinds::Kind kind;
  std::string_view default_value;
  std::string_view purpose;
};

constexpr std::array<std::string_view, 2> lock_all_names{"two-level", "on-demand"};
constexpr std::array<std::string_view, 3> override_names{"auto", "on", "off"};
constexpr std::array<std::string_view, 3> carrier_names{"auto", "messages", "rdma"};
constexpr std::array<std::string_view, 4> abi_names{"auto", "none", "mpich", "openmpi"};

constexpr auto settings_table = std::to_array<Setting>({
    {"SHMEM_SYMMETRIC_SIZE", kinds::size<&Settings::symmetric_size>, "",
     "The symmetric heap of each PE. Unset, the heaps may grow to what their node can hold."},
    {"SHMEM_VERSION", kinds::presence<&Settings::print_version>, "",
     "Print the library's version at start-up."},
    {"SHMEM_INFO", kinds::presence<&Settings::print_info>, "", "Print these settings at start-up."},
    {"SHMEM_DEBUG", kinds::presence<&Settings::debug>, "", "Print debugging messages."},
    {"ISOMER_POLLING", kinds::keyword<&Settings::polling>("the name of a polling policy"), "",
     "The order in which a rank looks at incoming lanes. Unset, the library chooses."},
    {"ISOMER_CACHED_LANES", kinds::count<&Settings::cached_lanes, 1, 64>("a number from 1 to 64"),
     "4", "How many of the busiest lanes the `cached` polling policy looks at first."},
    {"ISOMER_LANES", kinds::count<&Settings::lanes, 0, 1024>("a number from 0 to 1024"), "16",
     "How many senders get a lane of their own at each rank. The rest share an inbox."},
    {"ISOMER_UNEXPECTED_BUDGET", kinds::size<&Settings::unexpected_budget>, "16MiB",
     "Data that a rank holds for receives not yet posted. Beyond it, senders keep theirs."},
    {"ISOMER_KERNEL_COPY", kinds::on_or_off<&Settings::kernel_copy>, "on",
     "Whether a rank may reach another's private memory through the kernel."},
    {"ISOMER_STREAMING_STORES",
     kinds::choice<&Settings::streaming_stores, override_names>("auto, on or off"), "auto",
     "Whether long copies for another rank bypass the caches. `auto` means if the two share none."},
    {"ISOMER_OVERSUBSCRIBED",
     kinds::choice<&Settings::oversubscribed, override_names>("auto, on or off"), "auto",
     "Whether waiting ranks yield at once. `auto` means if they outnumber their cores. Rank 0 "
     "reads it for the job."},
    {"ISOMER_LOCK_ALL",
     kinds::choice<&Settings::lock_all, lock_all_names>("two-level or on-demand"), "two-level",
     "Whether MPI_Win_lock_all takes one common lock, or each target's when first used."},
    {"ISOMER_NETWORK", kinds::choice<&Settings::network, carrier_names>("auto, messages or rdma"),
     "auto", "What carries data between nodes."},
    {"ISOMER_NETWORK_TIMEOUT",
     kinds::count<&Settings::network_timeout, 0, 1'000'000>("seconds, or 0 for no limit"), "60",
     "How long a rank on another node may fail to answer before the job ends."},
    {"ISOMER_CHECK", kinds::on_or_off<&Settings::check>, "off",
     "Whether the ranks look for mistakes, as under `oshrun --check`. The same on every rank."},
    {"ISOMER_STRICT", kinds::on_or_off<&Settings::strict>, "off",
     "Whether operations are as late and disorderly as they may be, as under `oshrun --strict`. "
     "The same on every rank."},
    {"ISOMER_STRICT_SEED",
     kinds::count<&Settings::strict_seed, 0, 1'000'000'000>("a number from 0 to 1000000000"), "0",
     "Chooses the delays of `ISOMER_STRICT`."},
    {"ISOMER_ABI", kinds::choice<&Settings::abi, abi_names>("auto, none, mpich or openmpi"), "auto",
     "Which other MPI the programs were built with, as under `oshrun --abi`."},
    {"ISOMER_COUNTING", kinds::choice<&Settings::counting, override_names>("auto, on or off"),
     "auto",
     "Whether traffic is counted for MPI_T without `--report`. `auto` means if MPI_T is "
     "initialized first."},
    {"ISOMER_SIGNAL_HANDLERS", kinds::on_or_off<&Settings::signal_handlers>, "on",
     "Whether a rank says where it was when a signal ends it."},
    {"ISOMER_REPORT", kinds::text<&Settings::report_file>("a file"), "",
     "The page of `oshrun --report`, under any launcher. The same on every rank."},
    {"ISOMER_MODEL", kinds::text<&Settings::model_file>("a file, or built-in"), "",
     "The machine's costs, from `isomer model --save`. Rank 0 reads it for the job."},
    {"ISOMER_COLLECTIVES",
     kinds::keyword<&Settings::collectives>("pairs such as allreduce=ring, with commas"), "",
     "Forces the algorithms of collectives. Rank 0 reads it for the job."},
    {"ISOMER_CC", kinds::command<&Settings::c_compiler>, "cc",
     "The compiler that oshcc and mpicc run."},
    {"ISOMER_CXX", kinds::command<&Settings::cxx_compiler>, "c++",
     "The compiler that oshc++ and mpicxx run."},
    {"ISOMER_FC", kinds::command<&Settings::fortran_compiler>, "gfortran",
     "The compiler that mpifort, mpif90 and mpif77 run."},
});

/// The names under which a setting may be given, the controlling one first.
std::vector<std::string> names_of(const Setting& setting) {
  constexpr std::string_view standard = "SHMEM_";
  const std::string name = setting.name;
  if (!name.starts_with(standard)) return {name};
  return {name, "SMA_" + name.substr(standard.size())};
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> costs(to.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = costs[0]++;
    for (std::size_t i = 0; i < to.size(); ++i) {
      const std::size_t replace = diagonal + (letter == to[i] ? 0 : 1);
      diagonal = std::exchange(costs[i + 1], std::min({replace, costs[i] + 1, costs[i + 1] + 1}));
    }
  }
  return costs.back();
}

void read_setting(const Setting& setting, const std::function<const char*(const char*)>& variable,
                  Settings& into) {
  const kinds::Kind& kind = setting.kind;
  if (!setting.default_value.empty()) kind.read(setting.default_value, into);
  for (const std::string& name : names_of(setting)) {
    const char* const text = variable(name.c_str());
    if (text == nullptr || (trimmed(text).empty() && !kind.blank_is_a_value)) continue;
    if (!kind.read(text, into)) fail("{} is '{}', but must be {}", name, text, kind.choices);
    break;
  }
}

/// What a tool has put in the place of a variable.
struct ChangedSetting {
  bool is_changed = false;
  std::optional<std::string> text;  // none: as if the variable were not set

  const char* operator()(const char* name) const {
    if (!is_changed) return std::getenv(name);
    return text ? text->c_str() : nullptr;
  }
};

struct SettingChanges {
  std::mutex mutex;  // guards the rest
  std::array<ChangedSetting, settings_table.size()> rows;
  const Settings* settled = nullptr;
};

/// Never destroyed, since a program may finalise the library from its last exit handler.
SettingChanges& setting_changes() {
  static auto* const changes = new SettingChanges;
  return *changes;
}

const Settings* settle_settings() {
  SettingChanges& changes = setting_changes();
  const std::lock_guard guard(changes.mutex);
  Settings values;
  for (std::size_t row = 0; row < settings_table.size(); ++row) {
    read_setting(settings_table[row], changes.rows[row], values);
  }
  values.check |= values.strict;
  return changes.settled = new Settings(std::move(values));
}

}  // namespace

Settings read_settings(const std::function<const char*(const char*)>& variable) {
  Settings result;
  for (const Setting& setting : settings_table) read_setting(setting, variable, result);
  return result;
}

const Settings& settings() {
  static const Settings* const values = settle_settings();
  return *values;
}

std::vector<SettingFacts> list_settings() {
  std::vector<SettingFacts> list;
  list.reserve(settings_table.size());
  for (const auto& [name, kind, default_value, purpose] : settings_table) {
    list.push_back({name, purpose, kind.choices, kind.type, kind.names});
  }
  return list;
}

bool settings_are_settled() {
  SettingChanges& changes = setting_changes();
  const std::lock_guard guard(changes.mutex);
  return changes.settled != nullptr;
}

std::string show_setting(std::size_t row) {
  const Setting& setting = settings_table.at(row);
  SettingChanges& changes = setting_changes();
  const std::lock_guard guard(changes.mutex);
  if (changes.settled != nullptr) return setting.kind.show(*changes.settled);
  Settings values;
  read_setting(setting, changes.rows[row], values);
  return setting.kind.show(values);
}

bool change_setting(std::size_t row, const std::string& text) {
  const Setting& setting = settings_table.at(row);
  SettingChanges& changes = setting_changes();
  const std::lock_guard guard(changes.mutex);
  if (changes.settled != nullptr) return false;
  ChangedSetting change{true, text};
  // OpenSHMEM's switches are off only while they are absent.
  if (setting.kind.blank_is_a_value && text == "off") change.text.reset();
  Settings trial;
  read_setting(setting, change, trial);
  changes.rows[row] = std::move(change);
  return true;
}

std::string describe_settings() {
  std::string text;
  for (const Setting& setting : settings_table) {
    const std::string value = setting.kind.show(settings());
    text += fmt::format("  {:<26}{}\n      {}\n      Takes {}.\n", setting.name,
                        value.empty() ? "unset" : value, setting.purpose, setting.kind.choices);
  }
  return text;
}

std::string settings_as_markdown() {
  std::string text = "| Variable | Takes | Default | Purpose |\n|---|---|---|---|\n";
  for (const Setting& setting : settings_table) {
    const std::string_view value = setting.default_value;
    text += fmt::format("| `{}` | {} | {} | {} |\n", setting.name, setting.kind.choices,
                        value.empty() ? "unset" : fmt::format("`{}`", value), setting.purpose);
  }
  return text;
}

void warn_of_unknown_settings() {
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    if (!variable.starts_with("ISOMER_")) continue;
    const std::string_view name = variable.substr(0, variable.find('='));
    const Setting& nearest = *std::ranges::min_element(settings_table, {}, [&](const Setting& row) {
      return std::pair(edit_distance(as_keyword(name), as_keyword(row.name)), name != row.name);
    });
    if (name == nearest.name) continue;
    report("warning", fmt::format("{} is not a setting; the nearest is {}", name, nearest.name));
  }
}

}  // namespace isomer

#include "hosts/slurm.hpp"

#include "environment.hpp"
#include "options/lists.hpp"
#include "settings/values.hpp"

namespace isomer::oshrun {
namespace {

void check_node_count(std::size_t nodes) {
  if (nodes > most_ranks) fail("it stands for more than {} nodes", most_ranks);
}

/// Each of `stems`, followed by each number of a list such as "01-03,07".
Words numbered(const Words& stems, std::string_view list) {
  const auto ranges = parse_ranges(list);
  if (!ranges) fail("'{}' is not a list of numbers", list);
  Words names;
  for (const std::string& stem : stems) {
    for (const Range& range : *ranges) {
      check_node_count(names.size() + (range.last - range.first));
      for (int number = range.first; number <= range.last; ++number) {
        names.push_back(fmt::format("{}{:0{}}", stem, number, range.digits));
      }
    }
  }
  return names;
}

/// Nothing if the variable is not set.
template <class List>
List expanded(const Words& environment, std::string_view name, List (*expand)(std::string_view)) {
  const std::optional<std::string> text = value_in(environment, name);
  try {
    return text ? expand(*text) : List{};
  } catch (const Error& error) {
    fail("{} is '{}': {}", name, *text, error.what());
  }
}

}  // namespace

Words expand_node_list(std::string_view text) {
  Words nodes;
  Words names{""};  // of the entry that is being read
  while (true) {
    const std::string_view plain = text.substr(0, text.find_first_of(",["));
    for (std::string& name : names) name += plain;
    text.remove_prefix(plain.size());
    if (text.starts_with('[')) {
      const std::size_t end = text.find(']');
      if (end == std::string_view::npos) fail("a bracket is not closed");
      names = numbered(names, text.substr(1, end - 1));
      text.remove_prefix(end + 1);
      continue;
    }
    if (names.front().empty()) fail("a node has no name");
    append(nodes, std::exchange(names, {""}));
    check_node_count(nodes.size());
    if (text.empty()) return nodes;
    text.remove_prefix(1);
  }
}

std::vector<int> expand_counts(std::string_view text) {
  std::vector<int> counts;
  for (const std::string& entry : split(text, ",")) {
    const std::size_t times = entry.ends_with(')') ? entry.find("(x") : std::string::npos;
    const int nodes = times == std::string::npos
                          ? 1
                          : count_of("nodes", entry.substr(times + 2, entry.size() - times - 3));
    check_node_count(counts.size() + nodes);
    counts.insert(counts.end(), nodes, count_of("tasks", entry.substr(0, times)));
  }
  return counts;
}

Hosts slurm_allocation(const Words& environment) {
  const auto tasks_of_step =
      parse_count(value_in(environment, "SLURM_STEP_NUM_TASKS").value_or(""));
  if (!value_in(environment, "SLURM_JOB_ID") || tasks_of_step > 1U) return {};
  const Words nodes = expanded(environment, "SLURM_JOB_NODELIST", expand_node_list);
  if (nodes.empty()) return {};
  // In the shell that `srun --pty` gives, the tasks are that step's one.
  std::vector<int> slots;
  if (!tasks_of_step) slots = expanded(environment, "SLURM_TASKS_PER_NODE", expand_counts);
  if (slots.size() != nodes.size()) {
    slots = expanded(environment, "SLURM_JOB_CPUS_PER_NODE", expand_counts);
  }
  if (slots.size() != nodes.size()) {
    fail(
        "SLURM_JOB_NODELIST has {} node(s), but neither SLURM_TASKS_PER_NODE nor "
        "SLURM_JOB_CPUS_PER_NODE has as many counts; --host localhost keeps the job here",
        nodes.size());
  }
  Hosts hosts;
  for (std::size_t i = 0; i < nodes.size(); ++i) hosts.push_back({nodes[i], slots[i]});
  return hosts;
}

}  // namespace isomer::oshrun

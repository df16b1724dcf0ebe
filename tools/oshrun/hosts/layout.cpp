#include "hosts/layout.hpp"

#include <algorithm>
#include <map>

#include "environment.hpp"
#include "hosts/slurm.hpp"
#include "options/lists.hpp"
#include "placement/dealing.hpp"

namespace isomer::oshrun {
namespace {

template <class Test>
bool all_hosts(Request& request, Test test) {
  return std::ranges::all_of(
      request.programs, [&](Program& program) { return std::ranges::all_of(program.hosts, test); });
}

/// The option, if any, that forbids more ranks than slots.
std::string limit_of(const Placement& placement) {
  if (placement.per_unit != 0) {
    return fmt::format("--map-by ppr:{}:{}", placement.per_unit, word_for(placement.map_by->level));
  }
  if (placement.per_host_is_limit) return fmt::format("-N (or ppr:{}:node)", placement.per_host);
  return placement.oversubscribes == false ? "--nooversubscribe" : "";
}

/// How many of a program's ranks each of its hosts gets. Slots are filled first, and the ranks that
/// are left over are spread evenly. `used` holds the ranks of earlier programs.
std::vector<int> ranks_on_each(const Program& program, const Placement& placement,
                               std::map<std::string, int>& used) {
  const Hosts& hosts = program.hosts;
  std::vector<int> counts(hosts.size());
  int left = *program.ranks;
  const auto give = [&](std::size_t host, int ranks) {
    counts[host] += ranks;
    used[hosts[host].name] += ranks;
    left -= ranks;
  };
  const auto room_up_to = [&](std::optional<int> Host::*bound) {
    std::vector<int> room;
    for (const Host& host : hosts) {
      const int most =
          std::min((host.*bound).value_or(most_ranks), host.most_slots.value_or(most_ranks));
      room.push_back(std::max(most - used[host.name], 0));
    }
    return room;
  };

  const std::vector<int> free = room_up_to(&Host::slots);
  if (placement.spreads_over_hosts) {
    for (const int host : deal(free, left)) give(host, 1);
  } else {
    for (std::size_t host = 0; host < hosts.size(); ++host) give(host, std::min(free[host], left));
  }
  const std::string limit = limit_of(placement);
  if (limit.empty()) {
    for (const int host : deal(room_up_to(&Host::most_slots), left)) give(host, 1);
  }
  if (left != 0) {
    fail("'{}' has {} rank(s), but {} leaves room for {}", program.command.front(), *program.ranks,
         limit.empty() ? "max_slots" : limit, *program.ranks - left);
  }
  return counts;
}

/// Every host's slots are known.
Words hosts_by_rank(Request& request) {
  const Placement& placement = request.placement;
  std::size_t total = 0;
  for (Program& program : request.programs) {
    std::size_t slots = 0;
    for (const Host& host : program.hosts) slots += *host.slots;
    total += program.ranks ? *program.ranks : slots;
    if (total > most_ranks) fail("the job has more than {} ranks", most_ranks);
    program.ranks = program.ranks.value_or(static_cast<int>(slots));
  }
  if (request.input.rank >= static_cast<int>(total)) {
    fail("--stdin names rank {}, but the job has {} rank(s)", request.input.rank, total);
  }

  Words names;
  std::map<std::string, int> used;
  for (const Program& program : request.programs) {
    const std::vector<int> counts = ranks_on_each(program, placement, used);
    std::vector<int> order = deal(counts, *program.ranks);
    if (!placement.ranks_by_host.value_or(placement.spreads_over_hosts)) std::ranges::sort(order);
    for (const int host : order) names.push_back(program.hosts[host].name);
  }
  return names;
}

/// If all of the job's hosts are in the allocation, they get its names, and its slots unless they
/// have their own.
bool fit_into(const Hosts& allocation, Request& request) {
  const auto first_label = [](const Host& host) { return split(host.name, ".").front(); };
  std::multimap<std::string, const Host*> nodes;
  for (const Host& node : allocation) nodes.emplace(first_label(node), &node);
  const auto node_for = [&](const Host& host) -> const Host* {
    for (auto [at, end] = nodes.equal_range(first_label(host)); at != end; ++at) {
      if (is_same_host(at->second->name, host.name)) return at->second;
    }
    return nullptr;
  };
  if (!all_hosts(request, node_for)) return false;
  for (Program& program : request.programs) {
    if (program.hosts.empty()) program.hosts = allocation;
    for (Host& host : program.hosts) {
      const Host& node = *node_for(host);
      host.name = node.name;
      if (!host.slots) host.slots = node.slots;
    }
  }
  return true;
}

void gather_here(Request& request) {
  for (Program& program : request.programs) {
    if (program.hosts.empty()) program.hosts.emplace_back();
    for (Host& host : program.hosts) host.name = "localhost";
    program.hosts = merged(program.hosts);
  }
}

std::optional<HostLauncher> choose_launcher(Request& request, const Words& environment) {
  const bool names_hosts = !request.programs.front().hosts.empty();
  if (names_hosts &&
      !all_hosts(request, [](const Host& host) { return is_this_host(host.name); })) {
    if (request.stays_here) fail("-launcher fork cannot reach other hosts; see --simulate-nodes");
    const Hosts allocation = slurm_allocation(environment);
    return fit_into(allocation, request) ? HostLauncher::srun : HostLauncher::open_mpi;
  }
  if (!names_hosts && !request.stays_here && request.simulated_nodes == 1) {
    const Hosts allocation = slurm_allocation(environment);
    if (!allocation.empty() && fit_into(allocation, request)) return HostLauncher::srun;
  }
  gather_here(request);
  return std::nullopt;
}

void refuse_local_options(const Request& request, HostLauncher launcher) {
  const char* const option = request.simulated_nodes > 1 ? "--simulate-nodes"
                             : request.universe_size     ? "--universe-size"
                                                         : nullptr;
  if (option == nullptr) return;
  fail("{} cannot go with {}", option,
       launcher == HostLauncher::srun
           ? "other nodes of the Slurm allocation; --host localhost keeps the job here"
           : "--host or --hostfile that name other hosts");
}

}  // namespace

Layout lay_out(Request& request, const Words& environment, const std::function<int()>& slots_here) {
  const Placement& placement = request.placement;
  Layout layout{choose_launcher(request, environment), {}};
  const std::optional<int> local_slots =
      layout.launcher ? std::nullopt : request.programs.front().hosts.front().slots;

  // Under ppr, the nodes of an allocation are taken to be like this one.
  const bool can_count = layout.launcher != HostLauncher::open_mpi;
  std::optional<int> counted;
  for (Program& program : request.programs) {
    for (Host& host : program.hosts) {
      if (placement.per_host != 0) {
        host.slots = std::min(placement.per_host, host.most_slots.value_or(most_ranks));
      } else if (can_count && (placement.per_unit != 0 || !host.slots)) {
        if (!counted) counted = slots_here();
        host.slots = counted;
      }
    }
  }
  if (can_count || (placement.per_unit == 0 &&
                    all_hosts(request, [](const Host& host) { return host.slots.has_value(); }))) {
    layout.host_of_rank = hosts_by_rank(request);
  }

  // A job that needs no other node of the allocation keeps all that only oshrun offers.
  const std::optional<std::string> own_node = value_in(environment, "SLURMD_NODENAME");
  const auto is_here = [&](const std::string& node) {
    return node == own_node || is_this_host(node);
  };
  if (layout.launcher == HostLauncher::srun && std::ranges::all_of(layout.host_of_rank, is_here)) {
    layout.launcher.reset();
  }
  if (layout.launcher) refuse_local_options(request, *layout.launcher);
  if (!request.universe_size && local_slots > std::ssize(layout.host_of_rank)) {
    request.universe_size = local_slots;
  }
  return layout;
}

}  // namespace isomer::oshrun

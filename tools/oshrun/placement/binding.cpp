// The units that are mapped by, or else the whole machine, are the domains. Ranks are dealt to the
// domains, each domain divides its CPUs among its ranks, the ranks are put in order, and last each
// rank's CPUs are widened to what it is bound to.
#include "placement/binding.hpp"

#include <algorithm>
#include <set>

#include "hosts/host_list.hpp"
#include "options/lists.hpp"
#include "placement/dealing.hpp"

namespace isomer::oshrun {
namespace {

using Parts = std::vector<Processors>;

bool holds(const Processors& whole, unsigned id) { return std::ranges::binary_search(whole, id); }

Processors union_of(const Parts& parts) {
  std::set<unsigned> all;
  for (const Processors& part : parts) all.insert(part.begin(), part.end());
  return {all.begin(), all.end()};
}

/// Every core's first thread, then every core's second, and so on.
Parts threads_across(const Parts& cores) {
  Parts order;
  const std::size_t levels = std::ranges::max(cores, {}, &Processors::size).size();
  for (std::size_t level = 0; level < levels; ++level) {
    for (const Processors& core : cores) {
      if (level < core.size()) order.push_back({core[level]});
    }
  }
  return order;
}

/// Takes one from each whole in turn.
Parts interleaved(const Parts& places, const Parts& wholes) {
  std::vector<Parts> within(wholes.size() + 1);  // the last is for processors that lie in none
  for (const Processors& place : places) {
    const auto around = std::ranges::find_if(
        wholes, [&](const Processors& whole) { return holds(whole, place.front()); });
    within[around - wholes.begin()].push_back(place);
  }
  std::vector<int> counts(within.size());
  std::ranges::transform(within, counts.begin(), &Parts::size);
  Parts order;
  std::vector<int> taken(within.size());
  for (const int whole : deal(counts, static_cast<int>(places.size()))) {
    order.push_back(within[whole][taken[whole]++]);
  }
  return order;
}

class Placer {
 public:
  Placer(const Machine& machine, const Placement& placement)
      : machine_(machine), asked_(placement), width_(placement.cpus_per_rank) {
    const Level mapped = asked_.map_by.value_or(Unit{}).level;
    const Level bound = asked_.binding == Binding::unit ? asked_.bind_to.level : Level::machine;
    // Hydra's "core:2" is Open MPI's PE=2.
    if (width_ == 0 && bound <= Level::core && asked_.bind_to.objects > 1) {
      width_ = asked_.bind_to.objects;
    }
    const bool counts_threads = asked_.uses_hwthreads || mapped == Level::hwthread ||
                                (width_ != 0 && bound == Level::hwthread);
    cpu_level_ = counts_threads ? Level::hwthread : Level::core;
    spreads_threads_ = bound == Level::hwthread && !counts_threads;
    takes_one_cpu_ = bound <= Level::core;

    // "core:PE=4" means the next four cores, and not four within each.
    is_mapped_ = asked_.map_by && !(mapped <= Level::core && asked_.map_by->objects == 1 &&
                                    width_ != 0 && asked_.per_unit == 0);
    domains_ = parts("--map-by", is_mapped_ ? *asked_.map_by : Unit{});
    const Parts cpus = machine_.parts({cpu_level_});
    for (const Processors& domain : domains_) {
      std::ranges::copy_if(cpus, std::back_inserter(cpus_of_.emplace_back()),
                           [&](const Processors& cpu) { return holds(domain, cpu.front()); });
    }
  }

  int slots() const {
    const std::vector<int> each = room();
    return std::max(std::reduce(each.begin(), each.end()), 1);
  }

  Parts place(int ranks) const {
    Parts places;
    const std::vector<int> counts = ranks_by_domain(ranks);
    for (std::size_t domain = 0; domain < domains_.size(); ++domain) {
      if (counts[domain] == 0) continue;
      std::ranges::move(divide(cpus_of_[domain], counts[domain]), std::back_inserter(places));
    }
    places = ranked(places);
    widen(places);
    return places;
  }

 private:
  Parts parts(std::string_view option, Unit unit) const {
    Parts found = machine_.parts(unit);
    if (found.empty()) {
      fail("{} names {}, but hwloc finds none on this machine", option, word_for(unit.level));
    }
    return found;
  }

  /// The ranks that each domain takes before any is crowded.
  std::vector<int> room() const {
    std::vector<int> each(domains_.size(), asked_.per_unit);
    if (asked_.per_unit != 0) return each;
    std::ranges::transform(cpus_of_, each.begin(), [&](const Parts& cpus) {
      return static_cast<int>(cpus.size()) / std::max(width_, 1);
    });
    return each;
  }

  std::vector<int> ranks_by_domain(int ranks) const {
    std::vector<int> counts(domains_.size());
    if (asked_.per_unit != 0) {
      if (ranks > slots()) {
        fail("--map-by ppr:{}:{} has room for {} ranks on this machine, but there are {}",
             asked_.per_unit, word_for(asked_.map_by->level), slots(), ranks);
      }
      for (int rank = 0; rank < ranks; ++rank) ++counts[rank / asked_.per_unit];
      return counts;
    }
    const std::vector<int> dealt = deal(room(), ranks);
    for (const int domain : dealt) ++counts[domain];
    for (int extra = 0; extra < ranks - std::ssize(dealt); ++extra) ++counts[extra % counts.size()];
    return counts;
  }

  void check_load(std::size_t cpus, std::size_t ranks) const {
    const std::size_t each = std::max(width_, 1);
    const bool is_usually_allowed = asked_.cpus_per_rank == 0;
    if (ranks * each <= cpus || asked_.binding == Binding::none ||
        asked_.overloads.value_or(is_usually_allowed || asked_.oversubscribes.value_or(false))) {
      return;
    }
    fail("{} needs {} {}s for {} rank(s), but the {} has {}{}",
         is_usually_allowed ? "--bind-to with no-overload"
                            : fmt::format("--map-by with PE={}", each),
         ranks * each, word_for(cpu_level_), ranks,
         word_for(is_mapped_ ? asked_.map_by->level : Level::machine), cpus,
         asked_.overloads ? "" : "; --oversubscribe lets ranks share them");
  }

  Parts divide(Parts cpus, std::size_t ranks) const {
    if (spreads_threads_) cpus = threads_across(cpus);
    check_load(cpus.size(), ranks);
    if (width_ == 0 && ranks > cpus.size()) cpus = threads_across(cpus);
    std::size_t each = takes_one_cpu_ ? 1 : std::max<std::size_t>(cpus.size() / ranks, 1);
    if (width_ != 0) each = std::min<std::size_t>(width_, cpus.size());
    Parts places;
    for (std::size_t rank = 0; rank < ranks; ++rank) {
      Parts own;
      for (std::size_t i = 0; i < each; ++i) own.push_back(cpus[(rank * each + i) % cpus.size()]);
      places.push_back(union_of(own));
    }
    return places;
  }

  /// `places` come domain by domain.
  Parts ranked(const Parts& places) const {
    if (asked_.rank_by > Level::core) {
      return interleaved(places, parts("--rank-by", {*asked_.rank_by}));
    }
    const bool fills = asked_.rank_by || (asked_.per_unit != 0 && !asked_.ranks_across_units);
    return fills ? places : interleaved(places, domains_);
  }

  /// What each rank's CPUs grow to. None leaves them as they are.
  Parts wholes() const {
    if (asked_.binding == Binding::none) return {machine_.allowed()};
    if (asked_.binding == Binding::usual && is_mapped_ && width_ == 0) return domains_;
    if (asked_.binding != Binding::unit || asked_.bind_to.level == Level::hwthread) return {};
    if (asked_.bind_to.level == Level::core) {
      // Ranks that merely outnumber the cores do better on a thread each.
      const bool is_whole_core = is_mapped_ || cpu_level_ == Level::hwthread;
      return is_whole_core ? machine_.parts({Level::core}) : Parts{};
    }
    if (asked_.binding_is_optional && machine_.parts(asked_.bind_to).empty()) {
      return {machine_.allowed()};
    }
    return parts("--bind-to", asked_.bind_to);
  }

  /// A share counts where it begins, while all CPUs that PE= asks for are kept.
  void widen(Parts& places) const {
    const Parts candidates = wholes();
    for (Processors& place : places) {
      const Processors kept = width_ != 0 ? place : Processors{place.front()};
      Parts around;
      std::ranges::copy_if(candidates, std::back_inserter(around), [&](const Processors& whole) {
        return std::ranges::any_of(kept, [&](unsigned id) { return holds(whole, id); });
      });
      if (!around.empty()) place = union_of(around);
    }
  }

  const Machine& machine_;
  const Placement& asked_;
  int width_;  // CPUs for each rank, or 0 if that is left open
  Level cpu_level_;
  bool spreads_threads_;  // each rank gets one thread, on a core of its own while cores last
  bool takes_one_cpu_;
  bool is_mapped_;  // or else the machine is the one domain
  Parts domains_;
  std::vector<Parts> cpus_of_;  // each domain
};

Parts listed_places(const Machine& machine, const Parts& listed, int ranks) {
  Parts places;
  for (int rank = 0; rank < ranks; ++rank) {
    places.push_back(listed[rank % listed.size()]);
    if (!std::ranges::includes(machine.allowed(), places.back())) {
      fail("--bind-to user: names the processors {}, but the job may use only {}",
           format_ranges(places.back()), format_ranges(machine.allowed()));
    }
  }
  return places;
}

}  // namespace

int slots_of(const Machine& machine, const Placement& placement) {
  return Placer(machine, placement).slots();
}

std::vector<Processors> place(const Machine& machine, const Placement& placement, int ranks) {
  if (placement.binding == Binding::listed) return listed_places(machine, placement.listed, ranks);
  return Placer(machine, placement).place(ranks);
}

void report_binding(int rank, const Processors& place) {
  const std::string line = fmt::format("oshrun: rank {} on {} is bound to processors {}\n", rank,
                                       own_host_name(), format_ranges(place));
  static_cast<void>(std::fputs(line.c_str(), stderr));
}

}  // namespace isomer::oshrun

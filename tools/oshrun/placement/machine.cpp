#include "placement/machine.hpp"

#include <algorithm>

#include "options/lists.hpp"
#include "util/error.hpp"

namespace isomer::oshrun {
namespace {

using Bitmap = std::unique_ptr<hwloc_bitmap_s, void (*)(hwloc_bitmap_t)>;

hwloc_obj_type_t type_of(Level level) {
  constexpr std::array types{HWLOC_OBJ_PU,      HWLOC_OBJ_CORE,    HWLOC_OBJ_L1CACHE,
                             HWLOC_OBJ_L2CACHE, HWLOC_OBJ_L3CACHE, HWLOC_OBJ_NUMANODE,
                             HWLOC_OBJ_PACKAGE, HWLOC_OBJ_MACHINE};
  return types[static_cast<int>(level)];
}

/// Each detail takes time to discover, so caches are left out unless the placement names them.
hwloc_topology_t load_topology(const Placement& placement, const char* description) {
  hwloc_topology_t topology = nullptr;
  if (hwloc_topology_init(&topology) != 0) fail_system_call("start hwloc");
  hwloc_topology_set_all_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_NONE);
  for (const Level level : {Level::package, Level::core, placement.map_by.value_or(Unit{}).level,
                            placement.rank_by.value_or(Level::core), placement.bind_to.level}) {
    hwloc_topology_set_type_filter(topology, type_of(level), HWLOC_TYPE_FILTER_KEEP_ALL);
  }
  hwloc_topology_set_type_filter(topology, HWLOC_OBJ_GROUP, HWLOC_TYPE_FILTER_KEEP_STRUCTURE);
  hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
  hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_NO_DISTANCES |
                                         HWLOC_TOPOLOGY_FLAG_NO_MEMATTRS |
                                         HWLOC_TOPOLOGY_FLAG_NO_CPUKINDS);
  if ((description != nullptr && hwloc_topology_set_synthetic(topology, description) != 0) ||
      hwloc_topology_load(topology) != 0) {
    fail_system_call("discover this machine's processors");
  }
  return topology;
}

Processors members_of(hwloc_const_bitmap_t set) {
  Processors members;
  for (int id = hwloc_bitmap_first(set); id >= 0; id = hwloc_bitmap_next(set, id)) {
    members.push_back(id);
  }
  return members;
}

std::vector<Processors> grouped(const std::vector<Processors>& parts, std::size_t size) {
  std::vector<Processors> groups((parts.size() + size - 1) / size);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    std::ranges::copy(parts[i], std::back_inserter(groups[i / size]));
  }
  for (Processors& group : groups) std::ranges::sort(group);
  return groups;
}

}  // namespace

Machine::Machine(const Placement& placement)
    : topology_(load_topology(placement, nullptr), hwloc_topology_destroy) {
  const Bitmap mask(hwloc_bitmap_alloc_full(), hwloc_bitmap_free);
  if (hwloc_get_cpubind(topology(), mask.get(), HWLOC_CPUBIND_THREAD) != 0) {
    hwloc_bitmap_fill(mask.get());
  }
  hwloc_bitmap_and(mask.get(), mask.get(), hwloc_topology_get_topology_cpuset(topology()));
  allowed_ = members_of(mask.get());
  if (allowed_.empty()) fail("hwloc finds none of the processors that this process may use");
  keep_to_cpu_set(placement);
}

Machine::Machine(const Placement& placement, const char* description, const char* allowed)
    : topology_(load_topology(placement, description), hwloc_topology_destroy) {
  const Bitmap mask(hwloc_bitmap_alloc(), hwloc_bitmap_free);
  hwloc_bitmap_list_sscanf(mask.get(), allowed);
  hwloc_bitmap_and(mask.get(), mask.get(), hwloc_topology_get_topology_cpuset(topology()));
  allowed_ = members_of(mask.get());
  keep_to_cpu_set(placement);
}

void Machine::keep_to_cpu_set(const Placement& placement) {
  const auto ranges = parse_ranges(placement.cpu_set);
  if (!ranges) return;
  const bool has_cores = hwloc_get_nbobjs_by_type(topology(), HWLOC_OBJ_CORE) > 0;
  const Level level = placement.uses_hwthreads || !has_cores ? Level::hwthread : Level::core;
  const Bitmap kept(hwloc_bitmap_alloc(), hwloc_bitmap_free);
  for (const Range& range : *ranges) {
    for (int index = range.first; index <= range.last; ++index) {
      const hwloc_obj* const cpu = hwloc_get_obj_by_type(topology(), type_of(level), index);
      const auto is_of_cpu = [&](unsigned id) { return hwloc_bitmap_isset(cpu->cpuset, id) != 0; };
      if (cpu == nullptr || std::ranges::none_of(allowed_, is_of_cpu)) {
        fail("--cpu-set is '{}', but {} {} is not among the processors {} that the job may use",
             placement.cpu_set, word_for(level), index, format_ranges(allowed_));
      }
      hwloc_bitmap_or(kept.get(), kept.get(), cpu->cpuset);
    }
  }
  std::erase_if(allowed_, [&](unsigned id) { return hwloc_bitmap_isset(kept.get(), id) == 0; });
}

std::vector<Processors> Machine::parts(Unit unit) const {
  std::vector<Processors> found;
  // Memory of a second kind is a NUMA node too, but has no processors of its own.
  const Bitmap unclaimed(hwloc_bitmap_alloc(), hwloc_bitmap_free);
  for (const unsigned id : allowed_) hwloc_bitmap_set(unclaimed.get(), id);
  for (hwloc_obj_t object = nullptr;
       (object = hwloc_get_next_obj_by_type(topology(), type_of(unit.level), object)) != nullptr;) {
    Processors part = members_of(object->cpuset);
    std::erase_if(part, [&](unsigned id) { return hwloc_bitmap_isset(unclaimed.get(), id) == 0; });
    hwloc_bitmap_andnot(unclaimed.get(), unclaimed.get(), object->cpuset);
    if (!part.empty()) found.push_back(std::move(part));
  }
  if (found.empty() && unit.level == Level::core) return parts({Level::hwthread, unit.objects});
  if (found.empty() && unit.level >= Level::numa) return {allowed_};
  return grouped(found, unit.objects);
}

}  // namespace isomer::oshrun

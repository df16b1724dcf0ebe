#include "platform/topology.hpp"

#include <hwloc.h>

#include "util/error.hpp"

namespace isomer {
namespace {

bool serves_any(hwloc_obj_t cache, const cpu_set_t& processors) noexcept {
  for (int processor = hwloc_bitmap_first(cache->cpuset); processor >= 0;
       processor = hwloc_bitmap_next(cache->cpuset, processor)) {
    if (CPU_ISSET(processor, &processors)) return true;
  }
  return false;
}

int only_one_serving(hwloc_topology* topology, hwloc_obj_type_t type,
                     const cpu_set_t& processors) noexcept {
  int found = -1;
  for (hwloc_obj_t next = hwloc_get_obj_by_type(topology, type, 0); next != nullptr;
       next = next->next_cousin) {
    if (!serves_any(next, processors)) continue;
    if (found >= 0) return -1;
    found = static_cast<int>(next->logical_index);
  }
  return found;
}

}  // namespace

hwloc_topology* machine_topology() {
  static hwloc_topology* const topology = [] {
    hwloc_topology_t loaded = nullptr;
    // Other ranks' processors count, though this rank may not run there, and must not try to.
    constexpr auto flags =
        HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED | HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING;
    if (hwloc_topology_init(&loaded) != 0 || hwloc_topology_set_flags(loaded, flags) != 0 ||
        hwloc_topology_load(loaded) != 0) {
      fail_system_call("read the machine's topology");
    }
    return loaded;
  }();
  return topology;
}

bool may_share_a_cache(hwloc_topology* topology, const cpu_set_t& one, const cpu_set_t& other) {
  for (const hwloc_obj_type_t level : {HWLOC_OBJ_L3CACHE, HWLOC_OBJ_L2CACHE}) {
    hwloc_obj_t cache = hwloc_get_obj_by_type(topology, level, 0);
    if (cache == nullptr) continue;
    while (cache != nullptr && !(serves_any(cache, one) && serves_any(cache, other)))
      cache = cache->next_cousin;
    return cache != nullptr;
  }
  return true;
}

CacheDomain domain_of(hwloc_topology* topology, const cpu_set_t& processors) {
  return {only_one_serving(topology, HWLOC_OBJ_NUMANODE, processors),
          only_one_serving(topology, HWLOC_OBJ_L3CACHE, processors)};
}

}  // namespace isomer

// The machine's cores and caches, as hwloc sees them.
#pragma once

#include <sched.h>

struct hwloc_topology;

namespace isomer {

/// Loaded at the first need, since that takes milliseconds. Any thread may call it.
hwloc_topology* machine_topology();

/// False only if `topology` has caches, and none of them serves a processor from both sets.
bool may_share_a_cache(hwloc_topology* topology, const cpu_set_t& one, const cpu_set_t& other);

/// The NUMA node and the L3 cache that a set of processors lies in. Each is -1 if there are
/// several.
struct CacheDomain {
  int numa_node = -1;
  int l3_cache = -1;
};
CacheDomain domain_of(hwloc_topology* topology, const cpu_set_t& processors);

}  // namespace isomer

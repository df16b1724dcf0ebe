#include "binding.hpp"

#include <algorithm>

#include "settings/values.hpp"
#include "util/error.hpp"

namespace isomer::oshrun {
namespace {

using Bitmap = std::unique_ptr<hwloc_bitmap_s, void (*)(hwloc_bitmap_t)>;

/// Only cores, packages and memory matter here, and each further detail takes time to discover.
hwloc_topology_t load_topology(const char* description) {
  hwloc_topology_t topology = nullptr;
  if (hwloc_topology_init(&topology) != 0) fail_system_call("start hwloc");
  hwloc_topology_set_all_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_NONE);
  hwloc_topology_set_type_filter(topology, HWLOC_OBJ_PACKAGE, HWLOC_TYPE_FILTER_KEEP_ALL);
  hwloc_topology_set_type_filter(topology, HWLOC_OBJ_CORE, HWLOC_TYPE_FILTER_KEEP_ALL);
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

/// Every core's first thread, then every core's second, and so on.
Processors threads_across(const std::vector<Processors>& cores, std::size_t total) {
  Processors order;
  for (std::size_t level = 0; order.size() < total; ++level) {
    for (const Processors& core : cores) {
      if (level < core.size()) order.push_back(core[level]);
    }
  }
  return order;
}

}  // namespace

BindTo parse_bind_to(std::string_view text) {
  const std::string word = as_keyword(text);
  if (word == "share") return BindTo::share;
  if (word == "core") return BindTo::core;
  if (word == "hwthread") return BindTo::hwthread;
  if (word == "numa") return BindTo::numa;
  if (word == "package" || word == "socket") return BindTo::package;
  if (word == "none") return BindTo::none;
  fail("--bind-to is '{}', but must be share, core, hwthread, numa, package or none", text);
}

Machine::Machine() : topology_(load_topology(nullptr), hwloc_topology_destroy) {
  const Bitmap mask(hwloc_bitmap_alloc_full(), hwloc_bitmap_free);
  if (hwloc_get_cpubind(topology(), mask.get(), HWLOC_CPUBIND_THREAD) != 0) {
    hwloc_bitmap_fill(mask.get());
  }
  hwloc_bitmap_and(mask.get(), mask.get(), hwloc_topology_get_topology_cpuset(topology()));
  allowed_ = members_of(mask.get());
  if (allowed_.empty()) fail("hwloc finds none of the processors that this process may use");
}

Machine::Machine(const char* description, const char* allowed)
    : topology_(load_topology(description), hwloc_topology_destroy) {
  const Bitmap mask(hwloc_bitmap_alloc(), hwloc_bitmap_free);
  hwloc_bitmap_list_sscanf(mask.get(), allowed);
  allowed_ = members_of(mask.get());
}

std::vector<Processors> Machine::parts(hwloc_obj_type_t type) const {
  std::vector<Processors> found;
  for (hwloc_obj_t object = nullptr;
       (object = hwloc_get_next_obj_by_type(topology(), type, object)) != nullptr;) {
    Processors part = members_of(object->cpuset);
    std::erase_if(part, [&](unsigned id) { return !std::ranges::binary_search(allowed_, id); });
    if (!part.empty()) found.push_back(std::move(part));
  }
  if (!found.empty()) return found;
  return type == HWLOC_OBJ_CORE ? parts(HWLOC_OBJ_PU) : std::vector<Processors>{allowed_};
}

int Machine::core_count() const { return static_cast<int>(parts(HWLOC_OBJ_CORE).size()); }

std::vector<Processors> Machine::place(int ranks, BindTo bind_to) const {
  std::vector<Processors> places(ranks);
  if (bind_to == BindTo::none) return {places.size(), allowed_};

  const std::vector<Processors> cores = parts(HWLOC_OBJ_CORE);
  if (bind_to == BindTo::hwthread || places.size() > cores.size()) {
    const Processors threads = threads_across(cores, allowed_.size());
    for (int rank = 0; rank < ranks; ++rank) places[rank] = {threads[rank % threads.size()]};
  } else {
    const std::size_t cores_each = bind_to == BindTo::core ? 1 : cores.size() / places.size();
    for (std::size_t core = 0; core < cores_each * places.size(); ++core) {
      Processors& place = places[core / cores_each];
      place.insert(place.end(), cores[core].begin(), cores[core].end());
    }
    for (Processors& place : places) std::ranges::sort(place);
  }

  if (bind_to == BindTo::numa || bind_to == BindTo::package) {
    const auto wholes = parts(bind_to == BindTo::numa ? HWLOC_OBJ_NUMANODE : HWLOC_OBJ_PACKAGE);
    for (Processors& place : places) {
      const auto around = std::ranges::find_if(wholes, [&](const Processors& whole) {
        return std::ranges::binary_search(whole, place.front());
      });
      if (around != wholes.end()) place = *around;
    }
  }
  return places;
}

}  // namespace isomer::oshrun

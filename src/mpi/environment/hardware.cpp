#include "mpi/environment/hardware.hpp"

#include <hwloc.h>

#include <memory>

#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/info/info.hpp"
#include "platform/topology.hpp"

namespace isomer::mpi {
namespace {

constexpr std::string_view resource_prefix = "hwloc://";
constexpr std::array<hwloc_obj_type_t, resource_kinds> resource_types{
    HWLOC_OBJ_MACHINE, HWLOC_OBJ_PACKAGE, HWLOC_OBJ_DIE,  HWLOC_OBJ_NUMANODE, HWLOC_OBJ_L3CACHE,
    HWLOC_OBJ_L2CACHE, HWLOC_OBJ_L1CACHE, HWLOC_OBJ_CORE, HWLOC_OBJ_PU};

int instance_holding(hwloc_const_cpuset_t cpus, hwloc_obj_type_t type) {
  hwloc_obj_t object = hwloc_get_obj_by_type(machine_topology(), type, 0);
  if (object == nullptr) return no_such_resource;
  for (; object != nullptr; object = object->next_cousin) {
    if (hwloc_bitmap_isincluded(cpus, object->cpuset) != 0) {
      return static_cast<int>(object->logical_index);
    }
  }
  return several_instances;
}

KeyValues::Entries resources_in_use() {
  const Instances instances = own_instances();
  KeyValues::Entries entries;
  for (std::size_t kind = 0; kind < resource_kinds; ++kind) {
    if (instances[kind] == no_such_resource) continue;
    entries.emplace_back(resource_name(kind), instances[kind] >= 0 ? "true" : "false");
  }
  return entries;
}

}  // namespace

std::string resource_name(std::size_t kind) {
  return std::string(resource_prefix) + hwloc_obj_type_string(resource_types[kind]);
}

std::optional<std::size_t> find_resource(std::string_view name) {
  if (name == "mpi_shared_memory") return 0;
  if (name.starts_with(resource_prefix)) name.remove_prefix(resource_prefix.size());
  hwloc_obj_type_t type{};
  if (hwloc_type_sscanf(std::string(name).c_str(), &type, nullptr, 0) != 0) return std::nullopt;
  for (std::size_t kind = 0; kind < resource_kinds; ++kind) {
    if (resource_types[kind] == type) return kind;
  }
  return std::nullopt;
}

Instances own_instances() {
  const std::unique_ptr<hwloc_bitmap_s, void (*)(hwloc_bitmap_t)> cpus(hwloc_bitmap_alloc_full(),
                                                                       hwloc_bitmap_free);
  if (!cpus) throw std::bad_alloc();
  if (hwloc_get_cpubind(machine_topology(), cpus.get(), HWLOC_CPUBIND_THREAD) != 0) {
    hwloc_bitmap_fill(cpus.get());  // a binding that cannot be read counts as none
  }
  hwloc_bitmap_and(cpus.get(), cpus.get(), hwloc_topology_get_allowed_cpuset(machine_topology()));
  Instances instances{};
  for (std::size_t kind = 1; kind < resource_kinds; ++kind) {
    instances[kind] = instance_holding(cpus.get(), resource_types[kind]);
  }
  return instances;
}

ISOMER_MPI_CALL(Get_hw_resource_info, (MPI_Info * info), no_handle, {
  MPI_Info& given = required(info, "hw_info");
  given = give_info(resources_in_use());
})

}  // namespace isomer::mpi

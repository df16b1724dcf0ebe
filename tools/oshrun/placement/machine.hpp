// The part of a machine that a job may use, as hwloc sees it.
#pragma once

#include <hwloc.h>

#include <memory>
#include <vector>

#include "placement/policy.hpp"

namespace isomer::oshrun {

class Machine {
 public:
  /// This machine, within the launcher's own affinity mask and the placement's set of CPUs.
  explicit Machine(const Placement& placement);

  /// An imagined one, in hwloc's words, such as "package:2 core:4 pu:2" and "0-5".
  Machine(const Placement& placement, const char* description, const char* allowed);

  hwloc_topology_t topology() const noexcept { return topology_.get(); }
  const Processors& allowed() const noexcept { return allowed_; }
  int core_count() const { return static_cast<int>(parts({Level::core}).size()); }
  int processor_count() const { return static_cast<int>(allowed_.size()); }

  /// The allowed processors of each unit that has any, neighbours together. Only caches can be
  /// missing, and only those that the placement names are known.
  std::vector<Processors> parts(Unit unit) const;

 private:
  void keep_to_cpu_set(const Placement& placement);

  std::unique_ptr<hwloc_topology, void (*)(hwloc_topology_t)> topology_;
  Processors allowed_;
};

}  // namespace isomer::oshrun

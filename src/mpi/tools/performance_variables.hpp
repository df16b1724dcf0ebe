// The performance variables: what `oshrun --report` counts, and how full the matching queues are.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "matching/key.hpp"
#include "mpi/tools/category.hpp"

namespace isomer::mpi::tools {

/// One number for each element. A timer's are nanoseconds.
using Sample = std::vector<std::uint64_t>;

/// That of the communicator which a handle is bound to, if any.
using BoundContext = std::optional<matching::ContextId>;

struct PerformanceVariable {
  /// A level is always there to be read. The others are sums, which need counting to be on, and
  /// which each handle may start, stop and reset for itself.
  bool is_level() const noexcept { return variable_class == MPI_T_PVAR_CLASS_LEVEL; }
  bool is_timer() const noexcept { return variable_class == MPI_T_PVAR_CLASS_TIMER; }

  std::string name;
  std::string description;
  Category category;
  int variable_class;

  /// The level now, or the sum since the process started.
  std::function<Sample(BoundContext)> sample;

  int bind = MPI_T_BIND_NO_OBJECT;
};

const std::vector<PerformanceVariable>& performance_variables();

/// Refuses what would otherwise be a zero that no count stands behind.
void require_counting();

}  // namespace isomer::mpi::tools

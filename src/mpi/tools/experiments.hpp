// What the standard calls performance experiment sessions, and the handles in them.
#pragma once

#include <mutex>

#include "mpi/tools/handle_table.hpp"
#include "mpi/tools/performance_variables.hpp"

namespace isomer::mpi::tools {

/// One handle's view of a variable. The process has a single running sum of each, so a meter
/// remembers where that stood when it was started, and no meter affects another.
class Meter {
 public:
  Meter(const PerformanceVariable& variable, BoundContext context);

  bool is_level() const noexcept { return variable_->is_level(); }
  int count() const noexcept { return count_of(value_); }

  // For a level, all but `read` are refused.

  void start();
  void stop();
  void read(void* buffer);
  void write(const void* buffer);
  void reset();
  void read_and_reset(void* buffer);

 private:
  /// Adds to the value what has happened since the last call, if it is started.
  void catch_up();
  void copy_value(void* buffer) const noexcept;

  const PerformanceVariable* variable_;
  BoundContext context_;
  Sample value_;
  std::optional<Sample> last_sum_;  // while it is started
};

using Experiment = HandleTable<MPI_T_pvar_handle, Meter>;
using Experiments = HandleTable<MPI_T_pvar_session, Experiment, MPI_T_ERR_INVALID_SESSION>;

/// Gives the process's experiments to one thread at a time. That thread may take the progress lock.
class LockedExperiments {
 public:
  LockedExperiments();
  Experiments* operator->() const noexcept;

 private:
  std::lock_guard<std::mutex> guard_;
};

}  // namespace isomer::mpi::tools

// Starting and ending the tool interface, which is independent of MPI's own start and end.
#include <atomic>
#include <mutex>

#include "diagnostics/statistics.hpp"
#include "mpi/tools/control_variables.hpp"
#include "mpi/tools/experiments.hpp"
#include "mpi/tools/registrations.hpp"

namespace isomer::mpi::tools {
namespace {

std::mutex tool_users_mutex;  // for changing the count
std::atomic<long> tool_users{0};

void add_tool_user() {
  const std::lock_guard guard(tool_users_mutex);
  control_variables();  // fixes their scopes
  statistics::want(true);
  ++tool_users;
}

void remove_tool_user() {
  // Callbacks need the interface still initialized, and may themselves initialize it.
  deliver_events();
  const std::lock_guard guard(tool_users_mutex);
  require_initialized();
  if (--tool_users != 0) return;
  // A program that only wrote some settings before MPI_Init keeps its fast paths.
  statistics::want(false);
  forget_control_handles();
  LockedExperiments()->clear();
  forget_registrations();
}

}  // namespace

void require_initialized() {
  if (tool_users == 0) refuse(MPI_T_ERR_NOT_INITIALIZED);
}

ISOMER_MPI_T_ANYTIME(init_thread, (int level, int* provided), {
  if (level != MPI_THREAD_SINGLE && level != MPI_THREAD_FUNNELED &&
      level != MPI_THREAD_SERIALIZED && level != MPI_THREAD_MULTIPLE) {
    refuse(MPI_T_ERR_INVALID);
  }
  *not_null(provided) = level;
  add_tool_user();
})

ISOMER_MPI_T_CALL(finalize, (), { remove_tool_user(); })

}  // namespace isomer::mpi::tools

#include "mpi/environment/runtime.hpp"

#include <algorithm>
#include <mutex>

#include "collectives/execution.hpp"
#include "collectives/runtime.hpp"
#include "mpi/datatypes/datatype.hpp"
#include "mpi/processes/ports.hpp"
#include "mpi/requests/request.hpp"
#include "mpi_device/device.hpp"
#include "mpi_device/windows/window_check.hpp"

namespace isomer::mpi {
namespace {

std::mutex users_mutex;
int users = 0;

rma::Threading threading_for(int level) {
  switch (level) {
    case MPI_THREAD_SINGLE: return rma::Threading::single;
    case MPI_THREAD_FUNNELED: return rma::Threading::funneled;
    case MPI_THREAD_SERIALIZED: return rma::Threading::one_at_a_time;
    case MPI_THREAD_MULTIPLE: return rma::Threading::concurrent;
    default: fail(MPI_ERR_ARG, "{} is not one of the MPI_THREAD_ levels", level);
  }
}

}  // namespace

void enter_mpi(int level, rma::Start start) {
  const std::lock_guard lock(users_mutex);
  collectives::attach(threading_for(level), start);
  if (level > thread_level) thread_level = level;
  if (users++ != 0) return;
  if (current_phase == Phase::finalized) device::reopen();
  create_predefined_datatypes();
  current_phase = Phase::running;
}

void leave_mpi(const std::function<void(bool is_last)>& finish) {
  const std::lock_guard lock(users_mutex);
  finish(users == 1);
  if (--users == 0) {
    current_phase = Phase::finalized;
    close_all_ports();
    device::drain();
    device::WindowCheck::warn_of_all_unmatched();
    collectives::Execution::forget_all();
    release_freed_requests();
  }
  collectives::detach();
}

}  // namespace isomer::mpi

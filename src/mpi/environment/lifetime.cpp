// Starting and ending MPI.
#include <thread>

#include "collectives/announce.hpp"
#include "collectives/execution.hpp"
#include "collectives/runtime.hpp"
#include "job/job.hpp"
#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/checks/watched_request.hpp"
#include "mpi/communicators/communicator.hpp"
#include "mpi/datatypes/datatype.hpp"
#include "mpi/requests/request.hpp"
#include "mpi_device/device.hpp"
#include "rma/runtime.hpp"

namespace isomer::mpi {
namespace {

std::thread::id main_thread;

rma::Threading threading_for(int level) {
  switch (level) {
    case MPI_THREAD_SINGLE: return rma::Threading::single;
    case MPI_THREAD_FUNNELED: return rma::Threading::funneled;
    case MPI_THREAD_SERIALIZED: return rma::Threading::one_at_a_time;
    case MPI_THREAD_MULTIPLE: return rma::Threading::concurrent;
    default: fail(MPI_ERR_ARG, "{} is not one of the MPI_THREAD_ levels", level);
  }
}

void initialize(int level) {
  if (current_phase == Phase::running) fail(MPI_ERR_OTHER, "MPI is already initialized");
  if (current_phase == Phase::finalized) fail_not_running();
  collectives::attach(threading_for(level));
  thread_level = level;
  main_thread = std::this_thread::get_id();
  create_predefined_datatypes();
  create_predefined_communicators();
  current_phase = Phase::running;
}

void finalize() {
  // A forked child inherits its parent's exit handlers, but is no rank.
  if (job::is_forked_child()) {
    current_phase = Phase::finalized;
    return;
  }
  // Libraries hang their own endings on these, and may still make any call.
  self_communicator->attributes().clear(*self_communicator);
  world_communicator->attributes().clear(*world_communicator);
  if (checks::enabled) warn_of_leaked_requests();
  collectives::meet_at_end(world_communicator->group(), device::flush);
  current_phase = Phase::finalized;
  device::drain();
  collectives::Execution::forget_all();
  release_freed_requests();
  destroy_predefined_communicators();
  collectives::detach();
}

[[noreturn]] void abort_job(int code) {
  report("MPI_Abort", fmt::format("the program ends the job with code {}", code));
  // Only the low byte reaches the shell, and a failure must not look like success.
  const int status = code & 0xff;
  end_job(status == 0 && code != 0 ? 1 : status);
}

}  // namespace

ISOMER_MPI_ANYTIME(Init, (int* /*argc*/, char*** /*argv*/), { initialize(MPI_THREAD_SINGLE); })

ISOMER_MPI_ANYTIME(Init_thread, (int* /*argc*/, char*** /*argv*/, int level, int* provided), {
  int& granted = required(provided, "provided");
  initialize(level);
  granted = level;
})

ISOMER_MPI_CALL(Finalize, (), no_handle, { finalize(); })

ISOMER_MPI_ANYTIME(Abort, (MPI_Comm /*comm*/, int code), { abort_job(code); })

ISOMER_MPI_ANYTIME(Initialized, (int* flag),
                   { required(flag, "flag") = current_phase != Phase::not_started; })

ISOMER_MPI_ANYTIME(Finalized, (int* flag),
                   { required(flag, "flag") = current_phase == Phase::finalized; })

ISOMER_MPI_CALL(Query_thread, (int* provided), no_handle,
                { required(provided, "provided") = thread_level; })

ISOMER_MPI_CALL(Is_thread_main, (int* flag), no_handle,
                { required(flag, "flag") = std::this_thread::get_id() == main_thread; })

}  // namespace isomer::mpi

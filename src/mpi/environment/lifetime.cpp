// Starting and ending MPI.
#include <thread>

#include "collectives/announce.hpp"
#include "diagnostics/call_site.hpp"
#include "job/job.hpp"
#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/checks/watched_request.hpp"
#include "mpi/communicators/communicator.hpp"
#include "mpi/environment/runtime.hpp"
#include "mpi/processes/spawn.hpp"
#include "mpi_device/device.hpp"

namespace isomer::mpi {
namespace {

std::thread::id main_thread;

void initialize(int level) {
  if (world_phase == Phase::running) fail(MPI_ERR_OTHER, "MPI is already initialized");
  if (world_phase == Phase::finalized) fail_not_running();
  enter_mpi(level, rma::Start::with_job);
  world_thread_level = level;
  main_thread = std::this_thread::get_id();
  create_predefined_communicators();
  meet_parents();
  world_phase = Phase::running;
}

void finalize() {
  if (world_phase != Phase::running) fail_not_running();
  // A forked child inherits its parent's exit handlers, but is no rank.
  if (job::is_forked_child()) {
    current_phase = world_phase = Phase::finalized;
    return;
  }
  // Libraries hang their own endings on these, and may still make any call.
  self_communicator->attributes().clear(*self_communicator);
  world_communicator->attributes().clear(*world_communicator);
  leave_mpi([](bool is_last) {
    if (checks::enabled && is_last) warn_of_leaked_requests();
    // A session's messages may be received long after this.
    collectives::meet_at_end(
        world_communicator->group(), is_last ? device::flush : +[] {});
    world_phase = Phase::finalized;
    destroy_predefined_communicators();
  });
}

[[noreturn]] void abort_job(int code) {
  report("MPI_Abort", fmt::format("the program ends the job with code {}{}", code,
                                  remark_on_call("called", current_call().caller)));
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
                   { required(flag, "flag") = world_phase != Phase::not_started; })

ISOMER_MPI_ANYTIME(Finalized, (int* flag),
                   { required(flag, "flag") = world_phase == Phase::finalized; })

ISOMER_MPI_CALL(Query_thread, (int* provided), no_handle, {
  required(provided, "provided") =
      world_phase == Phase::running ? world_thread_level : thread_level;
})

ISOMER_MPI_CALL(Is_thread_main, (int* flag), no_handle,
                { required(flag, "flag") = std::this_thread::get_id() == main_thread; })

}  // namespace isomer::mpi

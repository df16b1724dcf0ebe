#include "rma/runtime.hpp"

#include <climits>
#include <mutex>

#include "diagnostics/long_wait.hpp"
#include "diagnostics/statistics.hpp"
#include "job/guests.hpp"
#include "job/job.hpp"
#include "job/shared_records.hpp"
#include "model/algorithms.hpp"
#include "model/choice.hpp"
#include "model/tuning.hpp"
#include "platform/modules.hpp"
#include "platform/threads.hpp"
#include "progress/wait.hpp"
#include "rma/keys.hpp"
#include "rma/origin.hpp"
#include "rma/pull.hpp"
#include "settings/settings.hpp"
#include "strict/delays.hpp"
#include "symmetric_heap/address.hpp"
#include "symmetric_heap/arena.hpp"
#include "symmetric_heap/executable.hpp"
#include "symmetric_heap/heap.hpp"
#include "symmetric_heap/malloc_blocks.hpp"
#include "symmetric_heap/static_data.hpp"
#include "transport/endpoints.hpp"
#include "transport/introductions.hpp"

namespace isomer::rma {
namespace {

using transport::network;

std::mutex attaching;
int faces = 0;
bool is_running = false;
std::atomic<bool> has_had_session = false;
bool any_face_has_threads = false;
bool any_thread_may_call = false;

/// Ranks that differed in any of these would take different steps in one collective.
struct Agreed {
  model::Parameters machine;
  model::ForcedAlgorithms forced;
  Override oversubscribed;
};

Agreed own_choice() {
  return {model::choose(library_folder()).parameters,
          model::parse_forced_algorithms(settings().collectives), settings().oversubscribed};
}

void adopt(const Agreed& agreed) {
  const ProgressGuard guard;  // a session may have started our threads
  model::adopt(agreed.machine);
  model::forced_algorithms = agreed.forced;
  model::ranks_share_cores = agreed.oversubscribed == Override::automatic
                                 ? job::ranks_outnumber_cores()
                                 : agreed.oversubscribed == Override::on;
  set_oversubscribed(model::ranks_share_cores);
}

/// Collective.
void meet_job() {
  job::meet();
  const Agreed own = job::rank() == 0 ? own_choice() : Agreed{};
  job::exchange("model", job::rank() == 0 ? bytes_of(own) : ConstBytes{});
  adopt(load_unaligned<Agreed>(job::lookup("model", 0).data()));
  arena::open_with_job();
}

long calling_threads() noexcept {
  if (!any_thread_may_call) return 1;
  const long threads = program_threads();
  return threads > 0 ? threads : LONG_MAX;  // if they cannot be counted, never all are blocked
}

bool uses_rdma() noexcept { return transport::main_endpoint->has_rdma(); }

/// As for a window on a global. Moving the data would leave the card with the old pages.
bool card_holds_static_data() {
  return uses_rdma() && std::ranges::any_of(executable_parts(), [](const ExecutablePart& part) {
           return part.writable && network()->is_in_use(part.bytes);
         });
}

void start(Start how) {
  const OwnThreads counted;
  job::join();
  wait_audience = {job::own_wait_notes, calling_threads, processes::translate_for_launcher};
  if (settings().counting != Override::automatic)
    statistics::want(settings().counting == Override::on);
  if (!settings().report_file.empty()) statistics::want(true);
  statistics::use(job::own_statistics(), job::size());
  if (statistics::is_on()) symmetric::shut_fast_path();
  if (how == Start::with_job) {
    meet_job();
  } else {
    adopt(own_choice());
    arena::open_alone();
  }
  transport::start();
  start_pulls();
  {
    const ProgressGuard guard;
    transport::set_handler(transport::HandlerId::rma_request, serve_request);
  }
  malloc_blocks::start_serving();
  strict::start();
  statistics::start();
}

void stop() {
  statistics::stop();
  malloc_blocks::stop_serving();
  const OwnThreads counted;
  strict::stop();
  transport::stop(transport::Stop::with_job);
  stop_pulls();
  forget_origins();
  arena::close();
  job::leave();
  job::part();
  any_face_has_threads = any_thread_may_call = false;
}

void rest() {
  statistics::stop();
  transport::rest();
  job::leave();
  transport::as_network_unloads = [] {
    if (faces == 0 && !job::is_forked_child()) transport::stop(transport::Stop::after_rest);
  };
}

void resume() {
  job::join();
  transport::resume();
  statistics::start();
}

}  // namespace

void attach(Threading threading, Start how, void (*start_upper_layers)()) {
  // It has its parent's shared memory and connections, but none of the threads that serve them.
  if (job::is_forked_child()) {
    fail("a forked child of a rank cannot initialize the library, unless it calls exec first");
  }
  const std::lock_guard lock(attaching);
  any_face_has_threads |= threading != Threading::single;
  any_thread_may_call |= threading > Threading::funneled || (faces > 0 && any_face_has_threads);
  // Two faces may each be used by a thread of its own, though neither is concurrent.
  if (threading == Threading::concurrent || (faces > 0 && any_face_has_threads) ||
      settings().strict) {
    main_engine.lock.share();
  } else if (!is_running) {
    main_engine.lock.bias();
  }
  if (how == Start::alone) never_stop();
  if (!is_running) {
    start(how);
    is_running = true;
    start_upper_layers();
    if (how == Start::alone) transport::publish_introduction();
  } else if (faces == 0) {
    resume();
  }
  if (how == Start::with_job && !job::has_met()) {
    meet_job();
    transport::meet_job();
  }
  ++faces;
}

void detach(void (*stop_upper_layers)()) {
  const std::lock_guard lock(attaching);
  if (--faces != 0) return;
  if (never_stops()) return rest();
  stop_upper_layers();
  stop();
  is_running = false;
}

bool never_stops() noexcept { return has_had_session; }
void never_stop() noexcept { has_had_session = true; }

void open_symmetric_memory() {
  const bool is_reached_directly = job::local_ranks().size() > 1 || uses_rdma();
  if (is_reached_directly && program_threads_are_sure() && program_threads() == 1) {
    if (strict::enabled) strict::meet_deadlines_now();
    const ProgressGuard guard;  // the progress thread might be receiving into a global
    if (!card_holds_static_data()) static_data::share();
  }
  heap::open();
  if (uses_rdma()) watch_symmetric_memory();
  heap::publish();
}

void close_symmetric_memory() {
  forget_symmetric_memory();
  heap::close();
}

}  // namespace isomer::rma

#include "shmem/library.hpp"

#include <pthread.h>
#include <shmem.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <optional>

#include "checks/leniency.hpp"
#include "collectives/announce.hpp"
#include "collectives/runtime.hpp"
#include "job/job.hpp"
#include "rma/runtime.hpp"
#include "rma/symmetric.hpp"
#include "settings/settings.hpp"
#include "shmem/active_set.hpp"
#include "shmem/collective.hpp"
#include "shmem/context.hpp"
#include "shmem/global_exit.hpp"
#include "shmem/notification.hpp"
#include "shmem/team.hpp"
#include "symmetric_heap/heap.hpp"
#include "transport/network.hpp"
#include "util/error.hpp"
#include "util/standard_streams.hpp"

namespace isomer::shmem {
namespace {

std::mutex life_mutex;
std::atomic<int> open_initializations{0};
std::atomic<int> provided_level{SHMEM_THREAD_SINGLE};
bool has_ever_started = false;
std::optional<int> exit_status;
bool is_unloading = false;
bool finalized_at_exit = false;

rma::Threading threading_for(int level) {
  switch (level) {
    case SHMEM_THREAD_SINGLE: return rma::Threading::single;
    case SHMEM_THREAD_FUNNELED: return rma::Threading::funneled;
    case SHMEM_THREAD_SERIALIZED: return rma::Threading::one_at_a_time;
    case SHMEM_THREAD_MULTIPLE: return rma::Threading::concurrent;
    default: fail("{} is none of the SHMEM_THREAD_ levels", level);
  }
}

void print_what_was_asked_for() {
  if (settings().print_version || settings().print_info) {
    fmt::print("{} {}, OpenSHMEM {}.{}\n", SHMEM_VENDOR_STRING, ISOMER_VERSION, SHMEM_MAJOR_VERSION,
               SHMEM_MINOR_VERSION);
  }
  if (settings().print_info) fmt::print("{}", describe_settings());
  static_cast<void>(std::fflush(stdout));
}

void stop_library() {
  destroy_all_contexts();
  rma::quiet(default_context);
  collectives::meet_at_end(world_group(), [] {});
  debug("finalized");
  open_initializations = 0;
  default_context.reset();
  forget_active_sets();
  close_teams();
  close_notification_queue();
  rma::close_symmetric_memory();
  collectives::detach();
}

/// A PE that fails must not wait for the others: the launcher ends them.
void finalize_at_exit() {
  if (exit_status.value_or(0) != 0 || !is_initialized() || finalized_at_exit ||
      job::is_forked_child())
    return;
  flush_output();
  or_die("exit", stop_library);
  finalized_at_exit = true;
}

// Only an exit handler learns the status, and only a destructor runs after all of the program's
// handlers, which may make any call. So the later of these two finalizes. That is the destructor,
// unless a shared library's constructor has initialized us.
void note_exit(int status, void* /*unused*/) {
  exit_status = status;
  if (is_unloading) finalize_at_exit();
}

[[gnu::destructor]] void note_unloading() {
  is_unloading = true;
  if (exit_status) finalize_at_exit();
}

void start_library(rma::Threading threading) {
  collectives::attach(threading);
  open_teams();
  open_notification_queue();
  expect_global_exit();
  if (!has_ever_started) {
    if (on_exit(note_exit, nullptr) != 0) fail("cannot register an exit handler");
    transport::before_network_unloads = finalize_at_exit;
    // A child inherits the program's exit handlers, but must not take the PE's part in collectives.
    pthread_atfork(nullptr, nullptr, forgo_finalization);
    if (job::rank() == 0) print_what_was_asked_for();
    has_ever_started = true;
  }
  rma::open_symmetric_memory();  // which ends in a barrier
  debug(fmt::format("initialized: {} PEs, {} on this node, a heap of {} bytes", job::size(),
                    job::local_ranks().size(), heap::capacity()));
}

}  // namespace

void initialize(int thread_level) {
  const rma::Threading threading = threading_for(thread_level);
  const std::lock_guard guard(life_mutex);
  if (!is_initialized()) {
    provided_level = thread_level;
    start_library(threading);
  }
  ++open_initializations;
}

void finalize() {
  if (finalized_at_exit) return;
  const std::lock_guard guard(life_mutex);
  if (has_ever_started && !is_initialized())
    return checks::tolerate("shmem_finalize has been called more often than shmem_init");
  require_initialized();
  if (open_initializations == 1) return stop_library();
  quiet_and_meet(world_group());
  --open_initializations;
}

bool is_initialized() noexcept { return open_initializations != 0; }

int thread_level() noexcept { return provided_level; }

void require_initialized() {
  if (is_initialized()) return;
  if (has_ever_started) fail("called after shmem_finalize");
  fail("called before shmem_init");
}

bool was_finalized_at_exit() noexcept { return finalized_at_exit; }

void forgo_finalization() noexcept { finalized_at_exit = true; }

int my_pe() {
  if (!has_ever_started) require_initialized();
  return job::rank();
}

int pe_count() {
  if (!has_ever_started) require_initialized();
  return job::size();
}

void debug(std::string_view text) {
  if (settings().debug) report("debug", text);
}

}  // namespace isomer::shmem

// A process connects to its launcher once and stays connected until it exits: a PMIx server takes
// a rank that disconnects for lost, and would let the others' next fence pass without it.
#include "job/job.hpp"

#include <pmix.h>
#include <sched.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <mutex>
#include <system_error>
#include <thread>

#include "diagnostics/last_words.hpp"
#include "job/environment.hpp"
#include "job/nodes.hpp"
#include "job/oshrun_keys.hpp"
#include "job/own_launcher.hpp"
#include "job/pmix_client.hpp"
#include "job/processes.hpp"
#include "job/rank_claim.hpp"
#include "job/services.hpp"
#include "job/shared_records.hpp"
#include "platform/random.hpp"
#include "platform/threads.hpp"
#include "settings/settings.hpp"
#include "util/error.hpp"
#include "util/hash.hpp"
#include "util/standard_streams.hpp"

namespace isomer::job {
namespace {

using namespace std::chrono_literals;

/// oshrun signals all ranks at once. Open MPI 4 takes two seconds over its own host before it turns
/// to the others, and a PMIx event that announced the end would make it hang.
constexpr auto spread_of_oshruns_ending = 100ms;
constexpr auto spread_of_other_endings = 3s;

/// A launcher beyond a broken link never answers.
constexpr auto patience_with_launcher = 5s;

struct Membership {
  std::atomic<Launcher> launcher = Launcher::none;
  std::uint64_t launcher_key = 0;
  std::uint64_t name = 0;
  int first_number = 0;
  int times_parted = 0;
  std::atomic<bool> has_met = false;
  int rank = 0;
  int size = 1;
  pid_t process = 0;  // that first joined
  bool has_left = false;
  bool spans_hosts = false;
} membership;

[[noreturn]] void exit_unless_ended(int status) noexcept {
  std::this_thread::sleep_for(patience_with_launcher);
  _exit(status);
}

/// A forked child has the connection but not the thread that serves it.
bool is_connected() { return membership.launcher != Launcher::none && !is_forked_child(); }

void end_all_ranks(int status) {
  if (!is_connected()) return;
  expect_termination();
  if (!membership.spans_hosts) return pmix::abort_job(status);
  try {
    std::thread(exit_unless_ended, status).detach();
  } catch (const std::system_error&) {  // the launcher will most likely answer
  }
  pmix::abort_job(status);
  exit_unless_ended(status);  // meanwhile its sockets stay open, and no peer misses it
}

bool oshrun_is_ending_job() noexcept {
  try {
    return load_unaligned<bool>(pmix::ask_oshrun(oshrun_keys::is_ending).data());
  } catch (const std::exception&) {
    return false;
  }
}

void note_oshruns_facts() {
  membership.launcher_key = hash_of(pmix::job_name().substr(0, pmix::job_name().rfind('.')));
  membership.first_number =
      static_cast<int>(pmix::job_number(oshrun_keys::first_number).value_or(0));
}

/// A job that has parted takes another name, so that no process mistakes it for the one it knew.
void open_address_table() {
  processes::open(hash_of(fmt::format("{} {}", membership.name, membership.times_parted)));
}

void join_launchers_job(const char* job_name) {
  const std::optional<int> rank = pmix::connect();
  if (!rank) {
    fail(
        "cannot reach the launcher of job '{}' (PMIX_NAMESPACE). A rank must share its launcher's "
        "network namespace. If that job is over, unset PMIX_RANK to run alone",
        job_name);
  }
  const bool is_oshrun = pmix::job_number(oshrun_keys::processors).has_value();
  if (is_oshrun ? !fetch_shared_records(*rank) : pmix::has_joined_before()) {
    fail(
        "an earlier program has already been rank {} of this job, and a rank joins only once. "
        "Launch each program as a job of its own, or unset PMIX_RANK to run this one alone",
        *rank);
  }
  pmix::exit_with_launcher();
  membership.rank = *rank;
  membership.size = pmix::job_size();
  membership.launcher = is_oshrun ? Launcher::oshrun : Launcher::other;
  membership.name = hash_of(job_name);
  if (is_oshrun) note_oshruns_facts();
  buffer_output_by_line();
}

void join_first_time() {
  const char* const job_name = pmix_job_name();
  if (job_name == nullptr) {
    refuse_other_launchers();
  } else if (const std::optional<pid_t> holder = claim_announced_rank()) {
    report("warning", fmt::format("process {} is this rank already, so process {} runs alone",
                                  *holder, getpid()));
  } else {
    join_launchers_job(job_name);
  }
  membership.process = getpid();
  set_job_identity(membership.rank, end_all_ranks);
  if (membership.rank == 0) warn_of_unknown_settings();
  if (membership.launcher == Launcher::none) membership.name = random_secret<std::uint64_t>();
  discover_own_node();
  open_address_table();
  membership.spans_hosts = node_count() > 1 && !nodes_are_simulated();
}

/// So that a call made too early is reported with its rank.
[[gnu::constructor]] void adopt_announced_rank() { set_job_identity(announced_rank(), nullptr); }

/// Runs after the program's own exit handlers, any of which may call `leave`. oshrun has heard
/// of that already, which spares its ranks the time that PMIx takes to close.
[[gnu::destructor]] void disconnect_at_exit() {
  if (membership.has_left && membership.launcher == Launcher::other && is_connected())
    pmix::disconnect();
  if (is_forked_child()) return;
  if (const int status = own_launcher::finish(); status != 0) {
    flush_output();
    if (flush_foreign_output != nullptr) flush_foreign_output();
    _exit(status);
  }
}

}  // namespace

void join() {
  occupy_closed_streams();
  if (membership.process == 0) return join_first_time();
  if (membership.launcher == Launcher::oshrun) pmix::ask_oshrun(oshrun_keys::rejoin);
  membership.has_left = false;
  set_job_identity(membership.rank, end_all_ranks);
}

void meet() {
  static bool knows_nodes = false;
  if (!std::exchange(knows_nodes, true)) discover_other_nodes();
  membership.has_met = true;
}

bool has_met() noexcept { return membership.has_met; }

void part() {
  membership.has_met = false;
  ++membership.times_parted;
  open_address_table();
}

void ensure_launcher() {
  static std::mutex mutex;
  const std::lock_guard guard(mutex);
  if (membership.launcher != Launcher::none) return;
  const OwnThreads counted(OwnThreads::Count::only_if_alone);
  own_launcher::start();
  fetch_shared_records(0);
  note_oshruns_facts();
  membership.launcher = Launcher::oshrun;
}

void leave() {
  if (membership.launcher == Launcher::oshrun) pmix::ask_oshrun(oshrun_keys::leave);
  membership.has_left = true;
  set_job_identity(membership.rank, nullptr);
}

void give_way_to_launcher() noexcept {
  if (membership.spans_hosts) return std::this_thread::sleep_for(spread_of_other_endings);
  std::this_thread::sleep_for(spread_of_oshruns_ending);
  if (oshrun_is_ending_job()) exit_unless_ended(1);  // this rank has caught or ignored SIGTERM
}

bool is_forked_child() noexcept {
  return membership.process != 0 && membership.process != getpid();
}

int rank() noexcept { return membership.rank; }
int size() noexcept { return membership.size; }
Launcher launcher() noexcept { return membership.launcher; }
int first_number() noexcept { return membership.first_number; }
int times_parted() noexcept { return membership.times_parted; }
std::uint64_t launcher_key() noexcept { return membership.launcher_key; }

std::uint64_t host_key() {
  return machine_key() + static_cast<std::uint64_t>(nodes_are_simulated() ? node_of(rank()) : 0);
}

int universe_size() {
  cpu_set_t own{};
  sched_getaffinity(0, sizeof own, &own);
  const auto offered =
      is_connected() ? pmix::job_number(PMIX_UNIV_SIZE).value_or(0) : CPU_COUNT(&own);
  return std::max(size(), static_cast<int>(offered));
}

int application() { return is_connected() ? pmix::application() : 0; }

int application_size() {
  if (!is_connected()) return 1;
  if (launcher() != Launcher::oshrun)
    return static_cast<int>(pmix::job_number(PMIX_APP_SIZE).value_or(size()));
  return load_unaligned<int>(
      &pmix::job_bytes(oshrun_keys::program_sizes).at(application() * sizeof(int)));
}

}  // namespace isomer::job

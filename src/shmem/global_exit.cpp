#include "shmem/global_exit.hpp"

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <optional>
#include <thread>

#include "job/job.hpp"
#include "platform/threads.hpp"
#include "progress/wait.hpp"
#include "rma/context.hpp"
#include "shmem/context.hpp"
#include "shmem/library.hpp"
#include "shmem/notification.hpp"
#include "util/error.hpp"
#include "util/standard_streams.hpp"

namespace isomer::shmem {
namespace {

/// A PE that is blocked inside a stream cannot flush, and an exit handler may wait for other PEs.
constexpr std::chrono::seconds patience_with_peers{1};
constexpr std::chrono::seconds patience_with_handlers{10};

constexpr matching::Key last_call{.context = 1, .source = 0, .tag = 0};

std::optional<int> ending_status;

/// Runs after the program's exit handlers and destructors.
[[gnu::destructor]] void end_job_after_handlers() {
  if (ending_status && !job::is_forked_child()) end_job(*ending_status);
}

void have_peers_flush() {
  static CountingCallback flushed;
  for (int pe = 0; pe < job::size(); ++pe) {
    notify::send(default_context, pe, {queue_number, last_call});
    default_context.call_when_handled(processes::of_rank(pe), flushed);
  }
  const auto deadline = std::chrono::steady_clock::now() + patience_with_peers;
  wait_until([&] {
    return flushed.has_reached(job::size()) || std::chrono::steady_clock::now() > deadline;
  });
}

}  // namespace

void expect_global_exit(notify::NotificationQueue& notifications) {
  static struct Flush final : Callback {
    void on_complete() override { flush_output(); }
  } flush;
  static notify::Expectation expectation;
  expectation.key = last_call;
  expectation.missing = 1;
  expectation.done = &flush;
  notifications.expect(expectation);
}

void global_exit(int status) {
  static std::atomic<bool> has_begun = false;
  if (!is_initialized() || was_finalized_at_exit() || has_begun.exchange(true)) end_job(status);
  or_die("shmem_global_exit", [&] {
    start_thread("exit", [status] {
      std::this_thread::sleep_for(patience_with_handlers);
      report("shmem_global_exit", "ending the job although its exit handlers have not returned");
      end_job(status);
    }).detach();
    have_peers_flush();
  });
  ending_status = status;
  forgo_finalization();
  std::exit(status);
}

}  // namespace isomer::shmem

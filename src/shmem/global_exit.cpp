#include "shmem/global_exit.hpp"

#include <atomic>
#include <bit>
#include <chrono>
#include <cstdlib>
#include <future>
#include <map>
#include <memory>
#include <optional>
#include <thread>

#include "diagnostics/last_words.hpp"
#include "job/job.hpp"
#include "platform/threads.hpp"
#include "progress/wait.hpp"
#include "shmem/library.hpp"
#include "transport/endpoint.hpp"
#include "util/error.hpp"
#include "util/immortal.hpp"
#include "util/standard_streams.hpp"

namespace isomer::shmem {
namespace {

/// A PE that is blocked inside a stream cannot flush, and an exit handler may wait for other PEs.
constexpr std::chrono::milliseconds patience_with_streams{100};
constexpr std::chrono::seconds patience_with_peers{1};
constexpr std::chrono::seconds patience_with_handlers{10};

std::optional<int> ending_status;

/// Runs after the program's exit handlers and destructors.
[[gnu::destructor]] void end_job_after_handlers() {
  if (ending_status && !job::is_forked_child()) end_job(*ending_status);
}

/// The call to flush goes down a binomial tree from the PE that ends the job, and the answers come
/// back up, so no PE connects to more than a logarithmic number of others.
struct FlushMessage {
  enum class Kind : std::int32_t { call, answer } kind;
  std::int32_t root;
};

/// Guarded by the progress lock. By root, since several PEs may end the job at once.
Immortal<std::map<int, int>> answers_missing;
Counter trees_flushed;  // of which this PE is the root

int place_in_tree(int root) noexcept { return (job::rank() - root + job::size()) % job::size(); }

void send_to_place(int place, FlushMessage message) {
  transport::post({processes::of_rank((place + message.root) % job::size())},
                  transport::HandlerId::global_exit, bytes_of(message));
}

void count_answer(int root) {
  if (--(*answers_missing)[root] != 0) return;
  const auto place = static_cast<unsigned>(place_in_tree(root));
  if (place == 0) return trees_flushed.increment();
  send_to_place(static_cast<int>(place - std::bit_floor(place)),
                {FlushMessage::Kind::answer, root});
}

/// A flush that blocks must not keep this PE from passing the call on, so it has its own thread.
bool flushes_promptly() {
  const auto flush = std::make_shared<std::packaged_task<void()>>(flush_output);
  const std::future<void> flushed = flush->get_future();
  start_thread("flush", [flush] { (*flush)(); }).detach();
  return flushed.wait_for(patience_with_streams) == std::future_status::ready;
}

void flush_subtree(int root) {
  expect_termination();
  const int place = place_in_tree(root);
  int& missing = (*answers_missing)[root] = 1;
  for (auto step = static_cast<int>(std::bit_ceil(place + 1U)); place + step < job::size();
       step *= 2) {
    ++missing;
    send_to_place(place + step, {FlushMessage::Kind::call, root});
  }
  main_engine.send_held();
  if (flushes_promptly()) count_answer(root);
}

void have_peers_flush() {
  {
    const ProgressGuard guard;
    flush_subtree(job::rank());
  }
  const auto deadline = std::chrono::steady_clock::now() + patience_with_peers;
  wait_until(
      [&] { return trees_flushed.has_reached(1) || std::chrono::steady_clock::now() > deadline; });
}

}  // namespace

void expect_global_exit() {
  const ProgressGuard guard;
  transport::set_handler(
      transport::HandlerId::global_exit, [](transport::Address sender, ConstBytes bytes) {
        const auto [kind, root] = transport::take_header<FlushMessage>(bytes);
        if (root < 0 || root >= job::size())
          fail("refused a malformed message from rank {}", sender.process);
        kind == FlushMessage::Kind::call ? flush_subtree(root) : count_answer(root);
      });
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

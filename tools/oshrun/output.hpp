// Forwards the ranks' output by whole lines. It has a thread of its own, so that a reader who
// stalls cannot keep the launcher from ending a job.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "output_routes.hpp"
#include "platform/descriptor.hpp"
#include "platform/event.hpp"
#include "verdict.hpp"

namespace isomer::oshrun {

class Output {
 public:
  /// How often those who wait for something else should ask `has_failed`.
  static constexpr int between_looks_ms = 250;

  /// `on_error_text` sees all that goes to stderr, on any thread, but never on two at once.
  Output(int ranks, const OutputOptions& options,
         std::function<void(std::string_view)> on_error_text = {});
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output() { stop(); }

  /// Gives the end that the rank writes to. `stream` is STDOUT_FILENO or STDERR_FILENO. It
  /// may be called after `start`.
  Descriptor open_pipe(const Writer& writer, int stream);

  void start();

  /// Forwards what has been written by now, without waiting for a pipe's other holders. If any
  /// output was lost, the verdict becomes a failure.
  void finish(Verdict& verdict);

  bool has_lost_reader() const noexcept { return lost_reader_; }

  /// Whether a write has failed for another reason, such as a full disk.
  bool has_failed() const noexcept { return failure_ != 0; }

 private:
  struct Stream {
    Descriptor source;
    int number;  // that the rank knows it by
    Route route;
    bool may_prompt;  // then an unfinished line is shown after a pause
    std::string held{};
    std::chrono::steady_clock::time_point last_read{};
    char last_emitted = '\n';

    /// How much of `held` is to be shown if no more comes soon.
    std::size_t due_after_pause() const;
    std::string labelled(std::string_view text) const;
  };

  void stop();
  void take_new_streams();
  void forward_until_stopped();
  std::size_t read_from(Stream& stream);
  void emit(Stream& stream, std::size_t size);

  Router router_;
  std::atomic<bool> single_rank_;
  std::function<void(std::string_view)> on_error_text_;
  std::atomic<bool> lost_reader_ = false;
  std::atomic<int> failure_ = 0;  // the first such write's errno
  std::vector<Stream> streams_;
  std::mutex mutex_;
  std::vector<Stream> new_streams_;  // guarded by it
  std::atomic<bool> is_stopping_ = false;
  Event news_;  // of either
  std::thread thread_;
};

}  // namespace isomer::oshrun

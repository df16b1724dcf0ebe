// Forwards the ranks' output by whole lines. It has a thread of its own, so that a reader who
// stalls cannot keep the launcher from ending a job.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "platform/descriptor.hpp"
#include "verdict.hpp"

namespace isomer::oshrun {

class Output {
 public:
  /// `on_error_text` sees all that goes to stderr, on any thread, but never on two at once.
  explicit Output(int ranks, std::function<void(std::string_view)> on_error_text = {});
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output() { stop(); }

  /// Gives the end that the rank writes to. `destination` is the launcher's stdout or stderr. It
  /// may be called after `start`.
  Descriptor open_pipe(int rank, int destination);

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
    int destination;
    bool may_prompt;  // then an unfinished line is shown after a pause
    std::string held{};
  };

  void stop();
  void take_new_streams();
  void forward_until_stopped();
  std::size_t read_from(Stream& stream);
  void emit(Stream& stream, std::size_t size);

  std::atomic<bool> single_rank_;
  std::function<void(std::string_view)> on_error_text_;
  std::atomic<bool> lost_reader_ = false;
  std::atomic<int> failure_ = 0;  // the first such write's errno
  std::vector<Stream> streams_;
  std::mutex mutex_;
  std::vector<Stream> new_streams_;  // guarded by it
  std::atomic<bool> is_stopping_ = false;
  Descriptor news_;  // of either
  std::thread thread_;
};

}  // namespace isomer::oshrun

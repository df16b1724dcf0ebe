// The thread that carries out one file's non-blocking transfers, in order, while the program
// computes.
#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

namespace isomer::io {

class IoThread {
 public:
  using Job = std::packaged_task<std::size_t()>;

  /// Waits for the jobs that are left.
  ~IoThread() { stop(); }
  void stop();

  /// Waits for the jobs that have been submitted.
  void drain();

  /// The thread starts with the first job.
  std::future<std::size_t> submit(Job job);

 private:
  void run();

  std::mutex mutex_;
  std::condition_variable has_news_;
  std::deque<Job> jobs_;
  bool is_stopping_ = false;
  std::thread thread_;
};

}  // namespace isomer::io

#include "io/io_thread.hpp"

#include "platform/threads.hpp"

namespace isomer::io {

void IoThread::drain() {
  if (const std::lock_guard guard(mutex_); !thread_.joinable()) return;
  submit(Job([] { return std::size_t{0}; })).wait();
}

void IoThread::stop() {
  {
    const std::lock_guard guard(mutex_);
    is_stopping_ = true;
  }
  has_news_.notify_one();
  if (thread_.joinable()) thread_.join();
}

std::future<std::size_t> IoThread::submit(Job job) {
  std::future result = job.get_future();
  const std::lock_guard guard(mutex_);
  if (!thread_.joinable()) thread_ = start_thread("io", [this] { run(); });
  jobs_.push_back(std::move(job));
  has_news_.notify_one();
  return result;
}

void IoThread::run() {
  for (;;) {
    std::unique_lock guard(mutex_);
    has_news_.wait(guard, [this] { return !jobs_.empty() || is_stopping_; });
    if (jobs_.empty()) return;
    Job job = std::move(jobs_.front());
    jobs_.pop_front();
    guard.unlock();
    job();
  }
}

}  // namespace isomer::io

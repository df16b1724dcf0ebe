// Threads of the runtime's own, which the program must not notice.
#pragma once

#include <pthread.h>

#include <csignal>
#include <functional>
#include <thread>

namespace isomer {

/// Blocks every signal on this thread while it lives. Threads started meanwhile keep them blocked.
class SignalsBlocked {
 public:
  SignalsBlocked() noexcept {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before_);
  }
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;

 private:
  sigset_t before_{};
};

/// Starts a thread that takes no signals. An error in it ends the job.
std::thread start_thread(const char* name, std::function<void()> body);

/// How many threads the program has, as against the runtime and its libraries. 0 if that is
/// unknown.
long program_threads() noexcept;

/// Whether that count is exact. It is not once another of the program's threads has been about
/// while ours were counted: it may have started one more, which we took for our own.
bool program_threads_are_sure() noexcept;

/// Takes the threads that start or end while it lives for the runtime's. Do not nest two.
class OwnThreads {
 public:
  /// After the runtime's start, other threads are common. To miss one of ours then only costs a
  /// report of a hang, while to take one of theirs could give a false one.
  enum class Count : bool { always, only_if_alone };

  explicit OwnThreads(Count when = Count::always) noexcept;
  ~OwnThreads();
  OwnThreads(const OwnThreads&) = delete;
  OwnThreads& operator=(const OwnThreads&) = delete;

  /// For one that is started outside such a scope.
  static void add_one() noexcept;

 private:
  long before_;
  bool counts_;
};

}  // namespace isomer

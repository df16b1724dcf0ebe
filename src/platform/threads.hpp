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

}  // namespace isomer

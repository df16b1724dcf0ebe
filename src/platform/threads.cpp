#include "platform/threads.hpp"

#include <algorithm>
#include <atomic>
#include <system_error>

#include "platform/races_excused.hpp"
#include "util/error.hpp"

#include <sys/stat.h>

namespace isomer {
namespace {

std::atomic<long> own_threads{0};
std::atomic<bool> own_threads_are_sure{true};

long thread_count() noexcept {
  struct stat tasks {};
  // The folder has a link from its parent, one from itself, and one from each thread's.
  return stat("/proc/self/task", &tasks) == 0 ? static_cast<long>(tasks.st_nlink) - 2 : 0;
}

}  // namespace

long program_threads() noexcept { return std::max(thread_count() - own_threads, 0L); }
bool program_threads_are_sure() noexcept { return own_threads_are_sure; }

OwnThreads::OwnThreads(Count when) noexcept
    : before_(thread_count()), counts_(before_ <= own_threads + 1 || when == Count::always) {
  if (counts_ && before_ > own_threads + 1) own_threads_are_sure = false;
}

OwnThreads::~OwnThreads() {
  if (counts_) own_threads += thread_count() - before_;
}

void OwnThreads::add_one() noexcept { ++own_threads; }

std::thread start_thread(const char* name, std::function<void()> body) try {
  const SignalsBlocked left_to_the_program;
  return std::thread([name, body = std::move(body)] {
    pthread_setname_np(pthread_self(), fmt::format("isomer-{}", name).c_str());
    const RacesExcused for_the_program;
    or_die(name, body);
  });
} catch (const std::system_error& error) {
  fail("cannot start the {} thread: {}{}", name, error.what(), limit_remarks::threads);
}

}  // namespace isomer

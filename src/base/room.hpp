// Other libraries crash if memory runs out as their thread starts, so it is tried for beforehand.
#pragma once

#include <pthread.h>
#include <sys/mman.h>

#include <string_view>

#include "base/bytes.hpp"
#include "base/error.hpp"

namespace isomer {

/// Fails, naming the limits, unless there is room for a thread's stack and its first allocations.
inline void require_room_for_thread(std::string_view attempt) {
  pthread_attr_t defaults;
  std::size_t stack = 0;
  pthread_attr_init(&defaults);
  pthread_attr_getstacksize(&defaults, &stack);
  pthread_attr_destroy(&defaults);

  const std::size_t size = stack + 2 * mebibyte;
  void* const memory = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) {
    fail_system_call(fmt::format("{} with a stack of {} bytes (ulimit -s)", attempt, stack));
  }
  munmap(memory, size);
}

}  // namespace isomer

// Other libraries crash, or give no reason, if they meet a limit. So room is tried for here.
#pragma once

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>

#include <cerrno>
#include <string_view>
#include <vector>

#include "platform/descriptor.hpp"
#include "util/bytes.hpp"
#include "util/error.hpp"

namespace isomer {

/// If not, `errno` says why.
inline bool has_room_for_descriptors(std::size_t count) {
  std::vector<Descriptor> probes(count);
  for (Descriptor& probe : probes) {
    probe = Descriptor(open("/", O_PATH | O_CLOEXEC));
    if (!probe && (errno == EMFILE || errno == ENFILE)) return false;
  }
  return true;
}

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

// What the runtime assumes about the processor.
#pragma once

#include <cstddef>

namespace isomer {

constexpr std::size_t cache_line = 64;

/// Prefetchers fetch lines in pairs, so words with different writers are kept this far apart.
constexpr std::size_t false_sharing_range = 2 * cache_line;

/// For one `thread_local` in each library. The sanitizers take a library's thread-local block that
/// starts 16 bytes into a page for one with a header, and crash on the size that they read there.
constexpr std::size_t thread_local_alignment = 32;

/// On some processors only a store takes a line from its reader, and later stores wait for it. So a
/// stream of one-line messages stores to this many lines at once, and waits once for them all. With
/// more, the reader's prefetcher takes the last ones back before they are filled.
constexpr unsigned lines_taken_together = 4;

/// Tells the core that this thread is spinning. It can take longer than a cache line's transfer.
inline void relax_cpu() noexcept {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("yield");
#endif
}

/// Starts taking a line away from other cores, so that a later store does not wait for that.
[[gnu::always_inline]] inline void prefetch_for_writing(const void* address) noexcept {
#if defined(__x86_64__)
  // For the baseline processor, the builtin would only ask for a shared copy.
  __asm__ volatile("prefetchw %0" : : "m"(*static_cast<const char*>(address)));
#else
  __builtin_prefetch(address, 1);
#endif
}

#if defined(__x86_64__)
/// False, too, if the operating system does not save the wide registers.
inline bool has_avx2() noexcept { return __builtin_cpu_supports("avx2") != 0; }

/// The processors before Ice Lake, which lack VBMI2, lower their clock for AVX-512.
inline bool has_quick_avx512() noexcept { return __builtin_cpu_supports("avx512vbmi2") != 0; }
#endif

}  // namespace isomer

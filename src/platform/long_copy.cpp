// The kernels of platform/copy.hpp for long, contiguous ranges.
#include <algorithm>

#include "platform/copy.hpp"
#include "platform/cpu.hpp"

#if defined(__x86_64__)
#include <cpuid.h>
#include <immintrin.h>
#endif

namespace isomer {
namespace {

[[maybe_unused]] constexpr std::size_t ahead = kibibyte;

#if defined(__x86_64__)
/// Returns how much it has copied.
[[gnu::target("avx2")]] std::size_t copy_by_avx2(std::byte* to, const std::byte* from,
                                                 std::size_t size) noexcept {
  constexpr std::size_t step = 2 * cache_line;
  std::size_t at = 0;
  for (; at + step <= size; at += step) {
    if (at + ahead + step <= size) {
      __builtin_prefetch(from + at + ahead);
      __builtin_prefetch(from + at + ahead + cache_line);
    }
    prefetch_for_writing(to + at + 2 * ahead);
    prefetch_for_writing(to + at + 2 * ahead + cache_line);
    const auto* const source = reinterpret_cast<const __m256i*>(from + at);
    auto* const target = reinterpret_cast<__m256i*>(to + at);
    const __m256i parts[]{_mm256_loadu_si256(source), _mm256_loadu_si256(source + 1),
                          _mm256_loadu_si256(source + 2), _mm256_loadu_si256(source + 3)};
#pragma GCC unroll 4
    for (int part = 0; part < 4; ++part) _mm256_storeu_si256(target + part, parts[part]);
  }
  return at;
}

/// AMD's `rep movsb` is slower than a loop between cores before Zen 5, and twice as fast since.
bool has_quick_string_moves() noexcept {
  unsigned version = 0, features = 0, unused = 0;
  __get_cpuid(1, &version, &unused, &unused, &unused);
  __get_cpuid_count(7, 0, &unused, &features, &unused, &unused);
  const unsigned family = (version >> 8 & 0xf) + (version >> 20 & 0xff);
  constexpr unsigned zen_5 = 0x1a;
  constexpr unsigned enhanced_rep_movsb = 1U << 9;
  return __builtin_cpu_is("amd") && family >= zen_5 && (features & enhanced_rep_movsb) != 0;
}
#endif

}  // namespace

bool overwrites_without_fetching() noexcept {
#if defined(__x86_64__)
  static const bool does = has_quick_string_moves();  // in a virtual machine, asking traps
  return does;
#else
  return false;
#endif
}

void copy_between_cores(void* to, const void* from, std::size_t size) noexcept {
#if defined(__x86_64__)
  if (overwrites_without_fetching() && !is_slow_for_glibc(to, from, size)) {
    asm volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
    return;
  }
#endif
  constexpr std::size_t shortest_that_prefetches = 8 * kibibyte;
  size < shortest_that_prefetches ? copy_bytes(to, from, size) : copy_prefetching(to, from, size);
}

void copy_prefetching(void* to, const void* from, std::size_t size) noexcept {
  auto* const target = static_cast<std::byte*>(to);
  const auto* const source = static_cast<const std::byte*>(from);
  std::size_t done = 0;
#if defined(__x86_64__)
  if (has_avx2()) done = copy_by_avx2(target, source, size);
#endif
  std::memcpy(target + done, source + done, size - done);
}

void copy_streaming(std::byte* to, const std::byte* from, std::size_t size) noexcept {
#if defined(__x86_64__)
  // Only whole lines are streamed, since memory would have to merge a part of one.
  const std::size_t head = std::min(size, round_up(address_of(to), cache_line) - address_of(to));
  const std::size_t tail = size - (size - head) % cache_line;
  copy_bytes(to, from, head);
  copy_bytes(to + tail, from + tail, size - tail);
  for (std::size_t line = head; line != tail; line += cache_line) {
    if (line + ahead < size) __builtin_prefetch(from + line + ahead);
    const auto* const source = reinterpret_cast<const __m128i*>(from + line);
    auto* const target = reinterpret_cast<__m128i*>(to + line);
#pragma GCC unroll 4
    for (int part = 0; part < 4; ++part) {
      _mm_stream_si128(target + part, _mm_loadu_si128(source + part));
    }
  }
  // A releasing store does not order streaming ones.
  _mm_sfence();
#else
  copy_bytes(to, from, size);
#endif
}

void copy_or_move(void* to, const void* from, std::size_t size) noexcept {
  const bool overlaps =
      address_of(to) - address_of(from) < size || address_of(from) - address_of(to) < size;
  overlaps ? void(std::memmove(to, from, size)) : copy_prefetching(to, from, size);
}

}  // namespace isomer

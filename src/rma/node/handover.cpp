#include "rma/node/handover.hpp"

#include <chrono>

#include "progress/wait.hpp"

#if defined(__x86_64__)
#include <emmintrin.h>
#endif

namespace isomer::rma {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t shortest_clear_trial = 16 * kibibyte;

constexpr std::uint8_t copies_between_trials = 63;
constexpr std::uint8_t copies_between_trials_in_doubt = 7;

Clock::time_point time_once_stored() noexcept {
  // A store costs its time only when it leaves the core.
#if defined(__x86_64__)
  _mm_mfence();
#endif
  return Clock::now();
}

void copy_handed(std::byte* to, const std::byte* from, std::size_t size) noexcept {
  size < shortest_prefetched ? copy_bytes(to, from, size) : copy_prefetching(to, from, size);
}

}  // namespace

void Handover::copy(std::byte* to, const std::byte* from, std::size_t size) noexcept {
  // On a crowded node the reader may well run on this very core.
  if (!is_crowded()) {
    if (copies_until_trial_-- == 0) return copy_as_trial(to, from, size);
    if (streaming_.says_yes()) return copy_streaming(to, from, size);
  }
  copy_handed(to, from, size);
}

void Handover::copy_as_trial(std::byte* to, const std::byte* from, std::size_t size) noexcept {
  const std::size_t half = size / 2;
  const auto start = time_once_stored();
  copy_streaming(to, from, half);
  const auto middle = time_once_stored();
  copy_handed(to + half, from + half, size - half);
  const auto end = time_once_stored();
  // Into cold lines the two are close, but a near reader of streamed ones must go to memory. In a
  // short trial the fences hide too much of the difference to ask for a margin.
  const auto margin = size >= shortest_clear_trial ? (middle - start) / 3 : Clock::duration{};
  const bool streaming_won = middle - start + margin < end - middle;

  const bool is_settled = streaming_.vote(streaming_won);
  copies_until_trial_ = is_settled ? copies_between_trials : copies_between_trials_in_doubt;
}

}  // namespace isomer::rma

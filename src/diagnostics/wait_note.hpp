// What a rank tells oshrun of its long waits. The notes lie in memory that both map, by rank, and
// all zeros is their first state.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>

namespace isomer {

struct WaitNote {
  using Clock = std::chrono::steady_clock;  // which a machine's processes share
  using Time = Clock::time_point;

  struct Content {
    std::array<char, 96> call;
    std::array<char, 256> what;
    std::uint64_t caller;
    std::array<std::int32_t, 128> ranks;  // see `Awaited`
    std::uint32_t rank_count;
    bool needs_all;
    bool is_polling;  // the program loops on a test, and may do anything in between
  };

  std::atomic<bool> is_taken;

  /// Odd while the content is whole. Release and acquire: a reader that finds it odd and unchanged
  /// around its copy has read one wait's content.
  std::atomic<std::uint32_t> edition;

  // Relaxed: these three are only compared with their own earlier values, and with the clock.
  std::atomic<Time> idle_since;  // when a poll last found work
  std::atomic<Time> last_poll;
  std::atomic<std::uint64_t> polls;

  Content content;
};

struct RankNotes {
  /// Whether every thread that could call the library is in a long wait. Relaxed, as above.
  std::atomic<bool> is_blocked;
  std::array<WaitNote, 8> threads;
};

}  // namespace isomer

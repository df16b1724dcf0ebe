// What a rank tells oshrun of its long waits. The notes lie in memory that both map, by rank, and
// all zeros is their first state. Under another launcher they are private, for its last words.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>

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

  struct Reading {
    Content content;
    std::uint32_t edition;
    Clock::duration idle;
    std::uint64_t polls;
  };

  /// Nothing unless a thread is in that wait now. A signal handler may call it.
  std::optional<Reading> read() const noexcept {
    // A note that is not kept up is that of a loop that has ended, or of a rank that was stopped.
    constexpr std::chrono::milliseconds longest_between_polls{400};
    const std::uint32_t first = edition.load(std::memory_order_acquire);
    if (first % 2 == 0) return {};
    const Time since = idle_since.load(std::memory_order_relaxed);
    const Time last = last_poll.load(std::memory_order_relaxed);
    const Reading reading{content, first, last - since, polls.load(std::memory_order_relaxed)};
    std::atomic_thread_fence(std::memory_order_acquire);  // the copy comes before the second look
    if (edition.load(std::memory_order_relaxed) != first ||
        Clock::now() - last > longest_between_polls) {
      return {};
    }
    return reading;
  }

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
  static constexpr std::size_t most_threads = 8;

  /// Whether every thread that could call the library is in a long wait. Relaxed, as above.
  std::atomic<bool> is_blocked;
  std::array<WaitNote, most_threads> threads;
};

}  // namespace isomer

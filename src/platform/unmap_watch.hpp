// Hearing from the kernel that memory has lost its pages: by munmap, mremap, brk, madvise, or an
// mmap on top of it. It goes through userfaultfd, so it needs no hook on the C library and misses
// no raw system call. It does not hear of a file that is cut short, so it is not for the program's
// files.
//
// The kernel holds the unmapping thread until the event has been read. So a thread of ours does
// that, and takes no lock and no memory meanwhile: the one that it holds up may have any of them.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <thread>
#include <vector>

#include "platform/descriptor.hpp"
#include "platform/event.hpp"

namespace isomer {

/// A process has one at most. Its callers take turns, except in `has_news`.
class UnmapWatch {
 public:
  struct Range {
    std::uintptr_t start;
    std::uintptr_t end;
  };

  /// Null where the kernel, or a container's rules, do not allow it.
  static std::unique_ptr<UnmapWatch> try_open();
  ~UnmapWatch();
  UnmapWatch(const UnmapWatch&) = delete;
  UnmapWatch& operator=(const UnmapWatch&) = delete;

  /// `area` is a whole line of /proc/self/maps. Watching a part would split it in the kernel, and
  /// the program's `mremap` of the whole would then fail.
  bool try_watch(Range area) noexcept;

  /// All that was unmapped before this call and has not been told yet. It may give more than that.
  std::vector<Range> take_news();

  /// Relaxed: only a hint that `take_news` is worth its system call.
  bool has_news() const noexcept {
    return heard_.load(std::memory_order_relaxed) != told_.load(std::memory_order_relaxed);
  }

 private:
  struct SharedRange {
    std::atomic<std::uintptr_t> start;
    std::atomic<std::uintptr_t> end;
  };

  explicit UnmapWatch(Descriptor events);
  int ask_if_settled() const noexcept;
  void listen() noexcept;

  Descriptor events_;
  Event stop_;
  void* own_page_;  // is watched, and gives `ask_if_settled` something to ask about

  // Sequentially consistent: an unmapping returns as soon as its event is read, so whoever comes
  // after it must see either the flag or the count.
  std::atomic<bool> is_reading_{false};
  std::atomic<std::uint64_t> heard_{0};
  std::atomic<std::uint64_t> told_{0};
  std::array<SharedRange, 256> latest_{};  // a ring, by those counts
  std::thread thread_;
};

}  // namespace isomer

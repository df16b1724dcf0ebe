// The integer by which other languages know a handle.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace isomer::mpi {

/// The one table from numbers to handles. It grows by chunks that never move, so it needs no lock.
/// Relaxed throughout: whoever has a number got it after it was entered.
struct NumberTable {
  static constexpr std::uint32_t chunk_size = 1 << 16;

  struct Chunk {
    std::array<std::atomic<void*>, chunk_size> handles;
    std::array<std::atomic<std::uint32_t>, chunk_size> next_free;
  };

  /// Null, which is no valid handle, if nothing has that number now.
  [[gnu::always_inline]] void* handle_with(int number) const noexcept {
    const auto place = static_cast<std::uint32_t>(number);
    if (place < chunk_size) [[likely]] {
      return first.handles[place].load(std::memory_order_relaxed);
    }
    const Chunk* const chunk = further[place / chunk_size].load(std::memory_order_relaxed);
    return chunk != nullptr ? chunk->handles[place % chunk_size].load(std::memory_order_relaxed)
                            : nullptr;
  }

  Chunk first;  // starts with the predefined handles, which are their own numbers
  std::array<std::atomic<Chunk*>, chunk_size> further;
};

extern NumberTable number_table;

/// A member of whatever a handle points to. It takes a place in the table only when the program
/// first asks, and gives it back when its owner ends. Any thread may use it.
class HandleNumber {
 public:
  /// The ABI keeps smaller values for predefined handles.
  static constexpr int first = 4096;
  /// Belongs to no handle.
  static constexpr int none = 0;

  HandleNumber() = default;
  HandleNumber(const HandleNumber&) = delete;
  HandleNumber& operator=(const HandleNumber&) = delete;

  [[gnu::always_inline]] ~HandleNumber() {
    // Relaxed: no thread converts a handle that is being freed.
    if (const int value = value_.load(std::memory_order_relaxed); value != none) give_back(value);
  }

  /// `handle` is the owner's.
  int value_for(void* handle);

 private:
  [[gnu::cold]] static void give_back(int number) noexcept;

  std::atomic<int> value_{none};
};

}  // namespace isomer::mpi

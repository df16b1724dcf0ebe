// The runtime's own shared memory. Each rank allocates from its arena alone, and every rank on the
// node reaches it by loads and stores.
#pragma once

#include <atomic>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "job/processes.hpp"
#include "symmetric_heap/segment.hpp"

namespace isomer::arena {

/// The first bytes of every arena are not allocated. They hold what peers must find unasked.
/// The 128 bytes behind them hold the rank's account of memory.
constexpr std::size_t reserved_front = (std::size_t{2} << 20) - 128;

/// Collective over the job: opens this rank's unless it is open, and maps those of its node.
void open_with_job();

/// For a rank that starts alone. Each other arena is then mapped by `map_peer`.
void open_alone();

/// For a process on this node. `size` is its `own_size`.
void map_peer(ProcessId process, const Segment& segment, std::size_t size);
void unmap_peer(ProcessId process) noexcept;

/// How much of this rank's arena is ever used.
std::size_t own_size() noexcept;

/// Memory that the program still holds stays mapped until the last of it is taken back.
void close() noexcept;

/// Where a process's arena is mapped here, or null if it is not.
std::byte* base_of(ProcessId process) noexcept;

enum class Contents { zeros, any };

/// Returns the offset of a block of this rank's arena, aligned against false sharing.
/// Pages cost memory only once touched. Any thread may call these, with or without a lock.
std::size_t allocate(std::size_t size, Contents contents = Contents::zeros);
void release(std::size_t offset);

/// Releases blocks that other ranks may still use, some time after `users` has fallen to 0.
void release_when_unused(std::vector<std::size_t> offsets, const std::atomic<int>& users);

/// A block for the program. Null if that would leave the runtime too little.
std::byte* lend(std::size_t size, std::size_t alignment, bool is_zeroed);

/// These take a block that is lent, and work even if its arena has closed since. `resize_lent`
/// never moves it, and fails if it cannot grow.
void take_back(std::byte* block);
bool resize_lent(std::byte* block, std::size_t size);
void use_huge_pages(std::byte* block);

/// Where an address lies, if that is in an arena of this rank's, open or closed.
struct Home {
  const Segment* segment;
  std::size_t offset;
};
std::optional<Home> home_of(const void* address) noexcept;

const Segment& own_segment() noexcept;

/// The offset of a range of this rank's memory, if all of it lies in the arena.
std::optional<std::size_t> find(const void* address, std::size_t size) noexcept;

/// Owns a block of this rank's arena.
class Block {
 public:
  Block() = default;
  explicit Block(std::size_t size, Contents contents = Contents::zeros)
      : offset_(allocate(size, contents)) {}
  Block(Block&& other) noexcept : offset_(std::exchange(other.offset_, 0)) {}
  Block& operator=(Block&& other) noexcept {
    std::swap(offset_, other.offset_);
    return *this;
  }
  ~Block() {
    if (offset_ != 0) release(offset_);
  }

  std::size_t offset() const noexcept { return offset_; }
  std::byte* data() const noexcept;

 private:
  std::size_t offset_ = 0;
};

template <class T>
T* object_at(ProcessId process, std::size_t offset) noexcept {
  return reinterpret_cast<T*>(base_of(process) + offset);
}

}  // namespace isomer::arena

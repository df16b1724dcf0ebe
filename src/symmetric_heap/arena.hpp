// The runtime's own shared memory. Each rank allocates from its arena alone, and every rank on the
// node reaches it by loads and stores.
#pragma once

#include <atomic>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

namespace isomer::arena {

/// The first bytes of every arena are not allocated. They hold what peers must find unasked.
constexpr std::size_t reserved_front = std::size_t{2} << 20;

/// Collective over the job.
void open();
void close() noexcept;

/// Where `rank`'s arena is mapped here, or null if that is no rank of this node.
std::byte* base_of(int rank) noexcept;

/// Returns the offset of a zeroed block of this rank's arena, aligned against false sharing.
/// Pages cost memory only once touched. Any thread may call these, with or without a lock.
std::size_t allocate(std::size_t size);
void release(std::size_t offset);

/// Releases blocks that other ranks may still use, some time after `users` has fallen to 0.
void release_when_unused(std::vector<std::size_t> offsets, const std::atomic<int>& users);

/// The offset of a range of this rank's memory, if all of it lies in the arena.
std::optional<std::size_t> find(const void* address, std::size_t size) noexcept;

/// Owns a block of this rank's arena.
class Block {
 public:
  Block() = default;
  explicit Block(std::size_t size) : offset_(allocate(size)) {}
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
T* object_at(int rank, std::size_t offset) noexcept {
  return reinterpret_cast<T*>(base_of(rank) + offset);
}

}  // namespace isomer::arena

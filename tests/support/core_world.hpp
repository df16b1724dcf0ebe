// What tests of the layers below both faces have in common.
#pragma once

#include <cstddef>
#include <numeric>
#include <vector>

#include "collectives/blocking.hpp"
#include "job/job.hpp"
#include "symmetric_heap/heap.hpp"

namespace testing_support {

inline int next_rank() { return (isomer::job::rank() + 1) % isomer::job::size(); }
inline int previous_rank() {
  return (isomer::job::rank() + isomer::job::size() - 1) % isomer::job::size();
}

inline std::vector<int> all_ranks() {
  std::vector<int> ranks(static_cast<std::size_t>(isomer::job::size()));
  std::iota(ranks.begin(), ranks.end(), 0);
  return ranks;
}

inline isomer::collectives::Group group_of(const std::vector<int>& ranks,
                                           std::uint64_t number = 0) {
  return {isomer::collectives::Group::name_for(isomer::Traffic::team, number), ranks};
}

/// Bytes that differ from place to place, and from seed to seed.
inline std::vector<std::byte> pattern(std::size_t size, int seed) {
  std::vector<std::byte> bytes(size);
  std::byte* const data = bytes.data();
  for (std::size_t at = 0; at < size; ++at) {
    data[at] = static_cast<std::byte>(at + (at >> 8) + (at >> 16) + 37 * seed);
  }
  return bytes;
}

/// A zeroed block of the symmetric heap. Its user puts barriers around remote accesses.
class HeapBlock {
 public:
  explicit HeapBlock(std::size_t size) : block_(isomer::heap::allocate_zeroed(size)) {}
  ~HeapBlock() { isomer::heap::release(block_); }
  HeapBlock(const HeapBlock&) = delete;
  HeapBlock& operator=(const HeapBlock&) = delete;

  template <class T = std::byte>
  T* data() const noexcept {
    return static_cast<T*>(block_);
  }

 private:
  void* block_;
};

}  // namespace testing_support

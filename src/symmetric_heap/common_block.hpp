// A block of one rank's arena that several ranks of its node use, and leave in any order.
#pragma once

#include <atomic>
#include <cstddef>
#include <vector>

#include "platform/cpu.hpp"

namespace isomer::arena {

class CommonBlock {
 public:
  /// By the host: a zeroed block, whose offset each of the `users`, the host among them, then
  /// opens.
  static std::size_t make(std::size_t size, int users);

  CommonBlock(int host, std::size_t offset);
  ~CommonBlock();
  CommonBlock(const CommonBlock&) = delete;
  CommonBlock& operator=(const CommonBlock&) = delete;

  template <class T>
  T* data() const noexcept {
    return reinterpret_cast<T*>(header_ + 1);
  }

  /// By the host: the offset of a further block, which is not zeroed, and lasts as long as this
  /// one.
  std::size_t extend(std::size_t size);

 private:
  struct alignas(false_sharing_range) Header {
    std::atomic<int> users;
  };

  Header* header_;
  std::vector<std::size_t> own_offsets_;  // empty except at the host
};

}  // namespace isomer::arena

// Reading a long buffer of another node's by RDMA, several parts at once.
#pragma once

#include "layout/buffer.hpp"
#include "symmetric_heap/arena.hpp"
#include "transport/rdma.hpp"

namespace isomer::rma {

/// Scattered data goes through these blocks of the arena, which stay registered in the cache. They
/// are taken and dropped under the progress lock.
class Stage {
 public:
  static constexpr std::size_t size = 256 * kibibyte;

  /// Null if too many are in use, or the arena is full.
  static std::unique_ptr<Stage> try_take();
  ~Stage();
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;

  Bytes bytes() const noexcept { return {block_.data(), size}; }

 private:
  Stage();

  arena::Block block_;
};

/// Of one transfer. More would only queue up at the link.
constexpr std::size_t parts_read_at_once = 4;

/// Fills `size` bytes of `into`, from `position` on, with those that `key` starts at. RDMA is the
/// carrier to `owner`. It is called under the progress lock, and does not wait.
void start_rdma_read(ProcessId owner, const transport::MemoryKey& key, const layout::Buffer& into,
                     std::size_t position, std::size_t size, std::shared_ptr<Callback> done);

}  // namespace isomer::rma

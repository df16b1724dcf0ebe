// Reading a long buffer of another node's by RDMA, several segments at once.
#pragma once

#include "layout/buffer.hpp"
#include "transport/rdma.hpp"

namespace isomer::rma {

/// Scattered data goes through *stages* of this size: blocks of the arena, which stay registered in
/// the cache.
constexpr std::size_t stage_size = 256 * kibibyte;

/// Of one transfer. More would only queue up at the link.
constexpr std::size_t segments_at_once = 4;

/// Fills `size` bytes of `into`, from `position` on, with those that `key` starts at. RDMA is the
/// carrier to `owner`. It is called under the progress lock, and does not wait.
void start_rdma_read(ProcessId owner, const transport::MemoryKey& key, const layout::Buffer& into,
                     std::size_t position, std::size_t size, std::shared_ptr<Callback> done);

}  // namespace isomer::rma

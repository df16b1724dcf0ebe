// The keys of symmetric and exposed memory, on its owner's side. A card pins what is registered,
// and such memory is often mostly untouched. So each chunk of it is registered when a peer first
// asks for its key.
#pragma once

#include <cstdint>

#include "symmetric_heap/address.hpp"
#include "symmetric_heap/range_allocator.hpp"
#include "transport/rdma.hpp"

namespace isomer::rma {

/// Chunks are aligned within their regions, and a key's offsets count from its chunk's start.
constexpr std::size_t chunk_size = 16 * mebibyte;

// These two are called under the progress lock.

/// For an access that lies in one chunk. Empty if it must go by messages, which also refuse it if
/// it is wrong.
transport::MemoryKey key_for_peer(symmetric::Place place, std::size_t size);

/// Ends the registrations that start in these offsets of a region. No peer uses their keys again.
void unregister(std::size_t region, OffsetRange offsets = {0, SIZE_MAX}) noexcept;

/// For the runtime, in a job that uses RDMA: after symmetric memory is opened, and before it is
/// closed.
void watch_symmetric_memory();
void forget_symmetric_memory();

/// Grows whenever keys of symmetric memory expire, which they do on all ranks in the same call.
std::uint64_t edition_of_symmetric_keys() noexcept;

}  // namespace isomer::rma

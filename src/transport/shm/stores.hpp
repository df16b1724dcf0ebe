// Copying through shared memory to another process, which is about to read it.
//
// Between cores that share a cache, ordinary stores are fastest. Between others, each line must
// first be taken from the reader, and streaming stores, which go to memory, are twice as fast.
// A processor that can overwrite a line without fetching it needs none.
#pragma once

#include "job/processes.hpp"
#include "layout/buffer.hpp"

namespace isomer::transport {

/// A shorter copy is over before streaming, or prefetching, pays.
constexpr std::size_t shortest_streamed = 2 * kibibyte;
constexpr std::size_t shortest_prefetched = 8 * kibibyte;

/// Whether long copies for `reader`, on this node, use streaming stores. Any thread may ask.
bool streams_to(ProcessId reader) noexcept;

void write_long_for(ProcessId reader, Bytes into, const std::byte* from) noexcept;

/// The writer's half: fills `into` from `data`, starting at `position` in that.
[[gnu::always_inline]] inline void write_for(ProcessId reader, const layout::Buffer& data,
                                             std::size_t position, Bytes into) noexcept {
  if (into.size() < shortest_streamed || !data.is_contiguous()) return data.pack(position, into);
  write_long_for(reader, into, data.origin + position);
}

/// The reader's half.
[[gnu::always_inline]] inline void read_written(const layout::Buffer& into, std::size_t position,
                                                ConstBytes data) noexcept {
  if (data.size() < shortest_prefetched || !into.is_contiguous())
    return into.unpack(position, data);
  copy_between_cores(into.origin + position, data.data(), data.size());
}

}  // namespace isomer::transport

// One-sided operations as active messages, for memory that loads and stores cannot reach.
//
// The target carries out requests in order, and replies only to those that ask. So a reply also
// confirms all that came before it, and needs no address: the origin keeps what it awaits in a
// queue. On a node, the count of messages that the target's inbox has handled confirms the rest.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "platform/cpu.hpp"
#include "rma/atomic.hpp"
#include "symmetric_heap/address.hpp"
#include "transport/active_message.hpp"
#include "util/bytes.hpp"

namespace isomer::rma {

enum class RequestKind : std::uint64_t {
  put,              // `PutRequest`, then the data
  long_put,         // `LongPutRequest`, then the data
  put_blocks,       // `BlocksRequest`, then the packed data
  get,              // `BlocksRequest`; the reply has the packed data
  atomic,           // `AtomicRequest`
  fetching_atomic,  // `AtomicRequest`; the reply has the previous value
  confirm,          // nothing more; the reply has nothing
  key,              // `BlocksRequest` for one block; the reply has the `MemoryKey` of its chunk
};

/// Starts a reply. The sender of a refusal tells the program why.
enum class ReplyKind : std::uint64_t { data, refusal };

/// Evenly spaced blocks of bytes. The stride may be negative or zero.
struct Blocks {
  std::uint64_t size;
  std::uint64_t count = 1;
  std::int64_t stride = 0;

  std::size_t packed_size() const noexcept { return size * count; }
};

/// The range that blocks cover, which starts `lead` bytes before the first of them.
struct Extent {
  std::size_t lead;
  std::size_t size;
};

/// Nothing if there are no blocks, or their range or packed size is beyond all memory.
inline std::optional<Extent> extent_of(const Blocks& blocks) noexcept {
  std::int64_t last = 0;
  std::int64_t size = 0;
  if (blocks.count == 0 || __builtin_mul_overflow(blocks.size, blocks.count, &size) ||
      __builtin_mul_overflow(blocks.count - 1, blocks.stride, &last)) {
    return std::nullopt;
  }
  const std::size_t distance = last < 0 ? -static_cast<std::size_t>(last) : last;
  if (__builtin_add_overflow(distance, blocks.size, &size)) return std::nullopt;
  return Extent{last < 0 ? distance : 0, static_cast<std::size_t>(size)};
}

struct PutRequest {
  RequestKind kind;
  symmetric::Place place;
};

/// The data of a long put starts on a line of the inbox, so that all of it can be streamed there.
struct LongPutRequest {
  PutRequest put;
  std::array<std::byte, cache_line - sizeof(PutRequest)> padding{};
};

struct BlocksRequest {
  RequestKind kind;
  symmetric::Place first;
  Blocks blocks;
};

struct AtomicRequest {
  RequestKind kind;
  symmetric::Place place;
  Atomic atomic;
};

/// Carries out a request. One that `reach_for` does not allow writes nothing.
void serve_request(transport::Address origin, ConstBytes request);

/// For handlers: an atomic operation that no context tracks.
void post_untracked_atomic(ProcessId process, symmetric::Place place, const Atomic& atomic);

}  // namespace isomer::rma

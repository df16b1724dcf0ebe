// One-sided operations as messages, for memory that loads and stores cannot reach. The target
// carries them out in order, and answers only those that ask. So an answer also confirms all that
// came before it, and needs no address: the origin keeps what it awaits in a queue. On a node, the
// head of the target's inbox confirms the rest.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "platform/cpu.hpp"
#include "rma/atomic.hpp"
#include "symmetric_heap/address.hpp"
#include "util/bytes.hpp"

namespace isomer::rma {

enum class AccessKind : std::uint64_t {
  put,              // `PutAccess`, then the data
  long_put,         // `LongPutAccess`, then the data
  put_blocks,       // `BlocksAccess`, then the packed data
  get,              // `BlocksAccess`; answered with the packed data
  atomic,           // `AtomicAccess`
  fetching_atomic,  // `AtomicAccess`; answered with the previous value
  confirm,          // nothing more; answered with nothing
  answer,
  refusal,  // in place of an answer; its sender tells the program why
};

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

struct PutAccess {
  AccessKind kind;
  symmetric::Place place;
};

/// The data of a long put starts on a line of the inbox, so that all of it can be streamed there.
struct LongPutAccess {
  PutAccess put;
  std::array<std::byte, cache_line - sizeof(PutAccess)> padding{};
};

struct BlocksAccess {
  AccessKind kind;
  symmetric::Place first;
  Blocks blocks;
};

struct AtomicAccess {
  AccessKind kind;
  symmetric::Place place;
  Atomic atomic;
};

/// Carries out a request from `origin`. One that `reach_for` does not allow writes nothing.
void serve_access(int origin, ConstBytes request);

/// For handlers of the request channel: an atomic operation that no context tracks.
void send_atomic(int rank, symmetric::Place place, const Atomic& atomic);

}  // namespace isomer::rma

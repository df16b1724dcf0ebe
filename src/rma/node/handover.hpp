// Copying into shared memory that another core is about to read.
#pragma once

#include <cstddef>
#include <cstdint>

#include "layout/buffer.hpp"
#include "progress/ballot.hpp"

namespace isomer::rma {

/// A shorter copy is over before prefetching pays.
constexpr std::size_t shortest_prefetched = 8 * kibibyte;

/// The reader's half of a handover.
[[gnu::always_inline]] inline void unpack_handed(const layout::Buffer& into, std::size_t position,
                                                 ConstBytes data) noexcept {
  if (data.size() < shortest_prefetched || !into.is_contiguous())
    return into.unpack(position, data);
  copy_prefetching(into.origin + position, data.data(), data.size());
}

/// Between cores that share a cache, ordinary stores are fastest. Between others, each line must
/// first be taken from the reader, and streaming through memory is twice as fast. A virtual
/// machine hides which case holds, and changes it, so this times both ways now and then.
/// A writer keeps one for each reader.
class Handover {
 public:
  static constexpr std::size_t shortest_streamed = 2 * kibibyte;

  [[gnu::always_inline]] void pack(const layout::Buffer& data, std::size_t position,
                                   Bytes into) noexcept {
    if (into.size() < shortest_streamed || !data.is_contiguous()) return data.pack(position, into);
    copy(into.data(), data.origin + position, into.size());
  }

  /// Of the next copy. A trial, too, must find its lines where their reader left them.
  bool may_stream(std::size_t size) const noexcept {
    return size >= shortest_streamed && (copies_until_trial_ == 0 || streaming_.says_yes());
  }

  void copy(std::byte* to, const std::byte* from, std::size_t size) noexcept;

 private:
  void copy_as_trial(std::byte* to, const std::byte* from, std::size_t size) noexcept;

  Ballot streaming_;
  std::uint8_t copies_until_trial_ = 0;
};

}  // namespace isomer::rma

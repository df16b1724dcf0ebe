// What carries one context's operations to memory that loads and stores cannot reach.
#pragma once

#include <atomic>

#include "platform/copy.hpp"
#include "rma/channel.hpp"
#include "rma/context.hpp"
#include "rma/pull.hpp"
#include "symmetric_heap/address.hpp"

namespace isomer::rma {

/// Arguments have been checked, and sources may be reused on return. Calls take the locks they
/// need, and may wait. A carrier keeps its share of its context's count: see `owes_operations`.
class Carrier {
 public:
  using Place = symmetric::Place;

  Carrier() = default;
  Carrier(const Carrier&) = delete;
  Carrier& operator=(const Carrier&) = delete;
  virtual ~Carrier() = default;

  virtual void put(Place place, ConstBytes data, int rank) = 0;
  virtual void get(Bytes into, Place place, int rank, Ready ready) = 0;

  /// `previous` is null if the word's previous value is not wanted.
  virtual void atomic(Place place, const Atomic& atomic, int rank, void* previous, Ready ready) = 0;

  /// `first` is the place of the first block.
  virtual void put_strided(Place first, const std::byte* source, Strides strides, int rank) = 0;
  virtual void get_strided(std::byte* into, Place first, Strides strides, int rank) = 0;

  /// A message for another layer's handler, which follows the operations before it and is completed
  /// as they are. The handler of an `ask` gives an answer, which fills `into`.
  virtual void post(const Letter& letter) = 0;
  virtual void ask(const Letter& letter, Bytes into, Ready ready) = 0;

  /// Tells `done` once `rank` has handled the messages sent to it so far.
  virtual void call_when_served(int rank, Completion& done) = 0;

  /// At each rank, what this carrier has been given takes effect before what it is given next.
  virtual void order() = 0;

  /// Waits for what is outstanding now at the ranks that `selects` is true of.
  virtual void complete(const RankFilter& selects, Depth depth) = 0;
};

inline symmetric::Place advanced(symmetric::Place place, std::ptrdiff_t bytes) noexcept {
  place.offset += static_cast<std::uint64_t>(bytes);
  return place;
}

}  // namespace isomer::rma

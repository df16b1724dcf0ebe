#include "rma/context.hpp"

#include <algorithm>
#include <memory>

#include "rma/counting.hpp"
#include "rma/message_carrier.hpp"
#include "rma/network/network.hpp"
#include "rma/source_watch.hpp"
#include "settings/settings.hpp"
#include "util/error.hpp"

namespace isomer::rma {
namespace {

using symmetric::Access;
using symmetric::Place;

/// A checked range of a rank's symmetric memory.
struct Reach {
  Place place;
  std::byte* mapped;  // null if it takes messages
};

Reach reach(const void* address, std::size_t size, int rank, Access access) {
  const Place place = symmetric::locate(address, size, rank, access);
  return {place, symmetric::map(place, size, rank)};
}

Reach reach_word(const void* address, const Atomic& atomic, int rank) {
  const Access access = atomic.op == AtomicOp::fetch ? Access::read : Access::write;
  const Reach word = reach(address, atomic.width, rank, access);
  if ((address_of(address) & (atomic.width - 1U)) != 0) {
    fail("address {} on PE {} is misaligned for an atomic operation on {} bytes", address, rank,
         atomic.width);
  }
  return word;
}

/// Checks the range of all the blocks, and gives the first.
Reach reach_blocks(const void* first, const Blocks& blocks, int rank, Access access) {
  const auto extent = extent_of(blocks);
  if (!extent) {
    fail("{} blocks of {} bytes, {} bytes apart, overflow the address space", blocks.count,
         blocks.size, blocks.stride);
  }
  Reach range =
      reach(static_cast<const std::byte*>(first) - extent->lead, extent->size, rank, access);
  range.place.offset += extent->lead;
  if (range.mapped != nullptr) range.mapped += extent->lead;
  return range;
}

/// Acquire and release: threads that share a context may race to make its carrier.
template <class Kind, class Make>
Carrier& made_once(std::atomic<Kind*>& slot, Make make) {
  Kind* existing = slot.load(std::memory_order_acquire);
  if (existing != nullptr) return *existing;
  std::unique_ptr<Kind> made = make();
  const bool won = slot.compare_exchange_strong(existing, made.get(), std::memory_order_acq_rel);
  return won ? *made.release() : *existing;
}

}  // namespace

Carrier& Context::carrier_to(int rank) {
  if (is_local(rank)) {
    return made_once(
        on_node_, [&] { return std::make_unique<MessageCarrier>(shared_origin(), outstanding_); });
  }
  return made_once(beyond_node_, [&] {
    return network()->make_carrier(outstanding_, separate_ && progress_lock.is_shared());
  });
}

void Context::reset() noexcept {
  delete on_node_.exchange(nullptr);
  delete beyond_node_.exchange(nullptr);
  outstanding_ = 0;
}

void Context::put(void* target, const void* source, std::size_t size, int rank) {
  if (size == 0) return symmetric::check_rank(rank);
  const Reach range = reach(target, size, rank, Access::write);
  count_access(statistics::Kind::put, rank, size, range.mapped != nullptr);
  if (range.mapped != nullptr) return copy_bytes(range.mapped, source, size);
  carrier_to(rank).put(range.place, bytes_at(source, size), rank);
}

void Context::get(void* into, const void* target, std::size_t size, int rank, Ready ready) {
  if (size == 0) return symmetric::check_rank(rank);
  const Reach range = reach(target, size, rank, Access::read);
  count_access(statistics::Kind::get, rank, size, range.mapped != nullptr);
  if (range.mapped == nullptr)
    return carrier_to(rank).get(bytes_at(into, size), range.place, rank, ready);
  copy_bytes(into, range.mapped, size);
  finish_loads();
}

void Context::atomic(const void* target, const Atomic& atomic, int rank, void* previous,
                     Ready ready) {
  const Reach word = reach_word(target, atomic, rank);
  count_access(statistics::Kind::atomic, rank, atomic.width, word.mapped != nullptr);
  if (word.mapped != nullptr) return apply(atomic, word.mapped, previous);
  carrier_to(rank).atomic(word.place, atomic, rank, previous, ready);
}

void Context::put_signal(void* target, const void* source, std::size_t size, void* signal,
                         const Atomic& update, int rank) {
  const Reach word = reach_word(signal, update, rank);
  const Reach data = size == 0 ? word : reach(target, size, rank, Access::write);
  count_access(statistics::Kind::put, rank, size, data.mapped != nullptr);
  if (data.mapped != nullptr) {
    copy_bytes(data.mapped, source, size);
    if (word.mapped != nullptr) return apply(update, word.mapped, nullptr);
  } else {
    carrier_to(rank).put(data.place, bytes_at(source, size), rank);
    carrier_to(rank).order();
  }
  // The signal goes the same way as its data, even where a store would reach it.
  carrier_to(rank).atomic(word.place, update, rank, nullptr, Ready::after_quiet);
}

void Context::put_nbi(void* target, const void* source, std::size_t size, int rank) {
  put(target, source, size, rank);
  if (settings().check) watch_source(outstanding_, bytes_at(source, size), rank);
}

void Context::put_signal_nbi(void* target, const void* source, std::size_t size, void* signal,
                             const Atomic& update, int rank) {
  put_signal(target, source, size, signal, update, rank);
  if (settings().check) watch_source(outstanding_, bytes_at(source, size), rank);
}

void Context::put_strided(void* target, const void* source, const Strides& strides, int rank) {
  if (strides.block == 0 || strides.count == 0) return symmetric::check_rank(rank);
  const Reach first =
      reach_blocks(target, {strides.block, strides.count, strides.to}, rank, Access::write);
  count_access(statistics::Kind::put, rank, strides.block * strides.count, first.mapped != nullptr);
  if (first.mapped != nullptr) return copy_strided(first.mapped, source, strides);
  carrier_to(rank).put_strided(first.place, static_cast<const std::byte*>(source), strides, rank);
}

void Context::get_strided(void* into, const void* target, const Strides& strides, int rank) {
  if (strides.block == 0 || strides.count == 0) return symmetric::check_rank(rank);
  const Reach first =
      reach_blocks(target, {strides.block, strides.count, strides.from}, rank, Access::read);
  count_access(statistics::Kind::get, rank, strides.block * strides.count, first.mapped != nullptr);
  if (first.mapped == nullptr)
    return carrier_to(rank).get_strided(static_cast<std::byte*>(into), first.place, strides, rank);
  copy_strided(into, first.mapped, strides);
  finish_loads();
}

void Context::order_outstanding() {
  // On this node a later store could overtake a message, so messages are completed.
  if (Carrier* const carrier = on_node_) carrier->complete(every_rank, Depth::everything);
  if (Carrier* const carrier = beyond_node_) carrier->order();
}

void Context::complete(const RankFilter& selects, Depth depth) {
  if (Carrier* const carrier = beyond_node_) carrier->complete(selects, depth);
  if (Carrier* const carrier = on_node_) carrier->complete(selects, depth);
}

void Context::complete_outstanding() {
  if (settings().check) release_sources(outstanding_, every_rank);
  complete(every_rank);
}

void Context::complete_outstanding(std::span<const int> ranks) {
  for (const int rank : ranks) symmetric::check_rank(rank);
  const RankFilter selects = [&](int rank) {
    return std::ranges::find(ranks, rank) != ranks.end();
  };
  if (settings().check) release_sources(outstanding_, selects);
  complete(selects);
}

void hear_from(int rank) {
  std::atomic<int> outstanding = 0;
  MessageCarrier(shared_origin(), outstanding)
      .ask({rank, Topic::access, bytes_of(AccessKind::confirm)}, Bytes{}, Ready::on_return);
}

}  // namespace isomer::rma

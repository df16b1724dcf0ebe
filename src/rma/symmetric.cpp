#include "rma/symmetric.hpp"

#include <algorithm>

#include "rma/source_watch.hpp"
#include "settings/settings.hpp"
#include "util/error.hpp"

namespace isomer::rma {
namespace {

using statistics::Kind;
using statistics::Path;
using symmetric::Access;

/// Fails unless the range is symmetric.
Target target_at(const void* address, std::size_t size, int rank, Access access) {
  const symmetric::Place place = symmetric::locate(address, size, rank, access);
  return {{processes::of_rank(rank), place}, symmetric::map(place, size, rank)};
}

Target word_at(const void* address, const Atomic& atomic, int rank) {
  const Target word = target_at(address, atomic.width, rank,
                                atomic.op == AtomicOp::fetch ? Access::read : Access::write);
  if ((address_of(address) & (atomic.width - 1U)) != 0) {
    fail("address {} on PE {} is misaligned for an atomic operation on {} bytes", address, rank,
         atomic.width);
  }
  return word;
}

/// Checks the range of all the blocks, and gives the first.
Target first_of_blocks(const void* first, const Blocks& blocks, int rank, Access access) {
  const auto extent = extent_of(blocks);
  if (!extent) {
    fail("{} blocks of {} bytes, {} bytes apart, overflow the address space", blocks.count,
         blocks.size, blocks.stride);
  }
  Target range =
      target_at(static_cast<const std::byte*>(first) - extent->lead, extent->size, rank, access);
  range.place.offset += extent->lead;
  if (range.mapped != nullptr) range.mapped += extent->lead;
  return range;
}

void count_access_to(const Target& target, Kind kind, std::size_t size) noexcept {
  count_access(kind, target.process, size,
               target.mapped != nullptr ? Path::direct : message_path(target.process));
}

void put_and_count(Context& context, const Target& to, ConstBytes data, Reuse reuse, Next next) {
  Path path = Path::direct;
  to.mapped != nullptr ? rma::put(Mapped{to.mapped}, data)
                       : void(path = context.put(to, data, reuse, next));
  count_access(Kind::put, to.process, data.size(), path);
}

void watch_if_asked(Context& context, const void* source, std::size_t size, int rank, Reuse reuse) {
  if (reuse == Reuse::after_quiet && settings().check)
    watch_source(context, bytes_at(source, size), rank);
}

}  // namespace

void checked::put(Context& context, void* target, const void* source, std::size_t size, int rank,
                  Reuse reuse, Next next) {
  if (size == 0) return symmetric::check_rank(rank);
  put_and_count(context, target_at(target, size, rank, Access::write), bytes_at(source, size),
                reuse, next);
  watch_if_asked(context, source, size, rank, reuse);
}

void checked::get(Context& context, void* into, const void* target, std::size_t size, int rank,
                  Ready ready, Next next) {
  if (size == 0) return symmetric::check_rank(rank);
  const Target from = target_at(target, size, rank, Access::read);
  Path path = Path::direct;
  from.mapped != nullptr ? rma::get(bytes_at(into, size), Mapped{from.mapped})
                         : void(path = context.get(bytes_at(into, size), from, ready, next));
  count_access(Kind::get, from.process, size, path);
}

void checked::atomic(Context& context, const void* target, const Atomic& atomic, int rank,
                     void* previous, Ready ready) {
  const Target word = word_at(target, atomic, rank);
  count_access_to(word, Kind::atomic, atomic.width);
  word.mapped != nullptr ? apply(atomic, word.mapped, previous)
                         : context.atomic(word, atomic, previous, ready);
}

void checked::put_signal(Context& context, void* target, const void* source, std::size_t size,
                         void* signal, const Atomic& update, int rank, Reuse reuse) {
  const Target word = word_at(signal, update, rank);
  const Target data = size == 0 ? word : target_at(target, size, rank, Access::write);
  put_and_count(context, data, bytes_at(source, size), reuse, Next::signal);
  // The signal follows its data by a message, even where a store would reach it.
  if (data.mapped != nullptr && word.mapped != nullptr) {
    apply(update, word.mapped, nullptr);
  } else {
    context.post(word.process, transport::HandlerId::rma_request,
                 AtomicRequest{RequestKind::atomic, word.place, update}, {});
  }
  watch_if_asked(context, source, size, rank, reuse);
}

void checked::complete(Context& context, const ProcessFilter& selects) {
  if (settings().check) release_sources(context, selects);
  context.complete(selects);
}

void put_strided(Context& context, void* target, const void* source, const Strides& strides,
                 int rank) {
  if (strides.block == 0 || strides.count == 0) return symmetric::check_rank(rank);
  const Target first =
      first_of_blocks(target, {strides.block, strides.count, strides.to}, rank, Access::write);
  count_access_to(first, Kind::put, strides.block * strides.count);
  if (first.mapped != nullptr) return copy_strided(first.mapped, source, strides);
  context.put_strided(first, static_cast<const std::byte*>(source), strides);
}

void get_strided(Context& context, void* into, const void* target, const Strides& strides,
                 int rank) {
  if (strides.block == 0 || strides.count == 0) return symmetric::check_rank(rank);
  const Target first =
      first_of_blocks(target, {strides.block, strides.count, strides.from}, rank, Access::read);
  count_access_to(first, Kind::get, strides.block * strides.count);
  if (first.mapped == nullptr)
    return context.get_strided(static_cast<std::byte*>(into), first, strides);
  copy_strided(into, first.mapped, strides);
  finish_loads();
}

void quiet(Context& context, std::span<const int> ranks) {
  for (const int rank : ranks) symmetric::check_rank(rank);
  checked::complete(context, [&](ProcessId process) {
    return std::ranges::count(ranks, process, processes::of_rank) != 0;
  });
  std::atomic_thread_fence(std::memory_order_seq_cst);  // as in the other `quiet`
}

}  // namespace isomer::rma

#include "rma/symmetric.hpp"

#include <algorithm>
#include <vector>

#include "rma/delayed.hpp"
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
    fail("address {} on PE {} is misaligned for an atomic operation on {} bytes",
         symmetric::name_of(address), rank, atomic.width);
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

/// A call that returns a value cannot be delayed, and sees what a fence has put before it.
void follow_fenced_writes(Context& context, ProcessId process) {
  if (strict::delays()) strict::make_way(&context, process, strict::Order::by_fences);
}

[[gnu::cold]] bool try_delay_atomic(Context& context, const void* target, const Atomic& atomic,
                                    int rank, void* previous, Ready ready) {
  const ProcessId process = processes::of_rank(rank);
  if (ready == Ready::on_return) {
    follow_fenced_writes(context, process);
    return false;
  }
  if (previous == nullptr) {
    return try_delay_write(context, process, {}, [=, &context](ConstBytes /*none*/) {
      checked::atomic(context, target, atomic, rank, nullptr, ready);
    });
  }
  const auto later = [=, &context] {
    checked::atomic(context, target, atomic, rank, previous, Ready::on_return);
  };
  delay_fetch(context, process, bytes_at(previous, atomic.width), later, strict::Order::by_fences);
  return true;
}

[[gnu::cold]] bool try_delay_strided_put(Context& context, void* target, const void* source,
                                         Strides strides, int rank) {
  const auto block = static_cast<std::ptrdiff_t>(strides.block);
  std::vector<std::byte> packed(strides.block * strides.count);
  copy_strided(packed.data(), source, {strides.block, strides.count, block, strides.from});
  strides.from = block;
  return try_delay_write(context, processes::of_rank(rank), packed, [=, &context](ConstBytes copy) {
    put_strided(context, target, copy.data(), strides, rank);
  });
}

}  // namespace

void checked::put(Context& context, void* target, const void* source, std::size_t size, int rank,
                  Reuse reuse, Next next) {
  if (size == 0) return symmetric::check_rank(rank);
  const Target to = target_at(target, size, rank, Access::write);
  watch_if_asked(context, source, size, rank, reuse);
  const auto later = [=, &context](ConstBytes copy) {
    checked::put(context, target, copy.data(), size, rank, Reuse::on_return);
  };
  if (strict::delays() && try_delay_write(context, to.process, bytes_at(source, size), later))
    return;
  put_and_count(context, to, bytes_at(source, size), reuse, next);
}

void checked::get(Context& context, void* into, const void* target, std::size_t size, int rank,
                  Ready ready, Next next) {
  if (size == 0) return symmetric::check_rank(rank);
  const Target from = target_at(target, size, rank, Access::read);
  if (strict::delays() && ready == Ready::after_quiet) {
    const auto later = [=, &context] { checked::get(context, into, target, size, rank, ready); };
    return delay_fetch(context, from.process, bytes_at(into, size), later, strict::Order::none);
  }
  follow_fenced_writes(context, from.process);
  Path path = Path::direct;
  from.mapped != nullptr ? rma::get(bytes_at(into, size), Mapped{from.mapped})
                         : void(path = context.get(bytes_at(into, size), from, ready, next));
  count_access(Kind::get, from.process, size, path);
}

void checked::atomic(Context& context, const void* target, const Atomic& atomic, int rank,
                     void* previous, Ready ready) {
  const Target word = word_at(target, atomic, rank);
  if (strict::delays() && try_delay_atomic(context, target, atomic, rank, previous, ready)) return;
  count_access_to(word, Kind::atomic, atomic.width);
  word.mapped != nullptr ? apply(atomic, word.mapped, previous)
                         : context.atomic(word, atomic, previous, ready);
}

void checked::put_signal(Context& context, void* target, const void* source, std::size_t size,
                         void* signal, const Atomic& update, int rank, Reuse reuse) {
  const Target word = word_at(signal, update, rank);
  const Target data = size == 0 ? word : target_at(target, size, rank, Access::write);
  watch_if_asked(context, source, size, rank, reuse);
  const auto later = [=, &context](ConstBytes copy) {
    checked::put_signal(context, target, copy.data(), size, signal, update, rank, Reuse::on_return);
  };
  if (strict::delays() && try_delay_write(context, word.process, bytes_at(source, size), later))
    return;
  put_and_count(context, data, bytes_at(source, size), reuse, Next::signal);
  // The signal follows its data by a message, even where a store would reach it.
  if (data.mapped != nullptr && word.mapped != nullptr) {
    apply(update, word.mapped, nullptr);
  } else {
    context.post(word.process, transport::HandlerId::rma_request,
                 AtomicRequest{RequestKind::atomic, word.place, update}, {});
  }
}

void checked::order(Context& context) {
  if (strict::delays()) strict::fence(&context);
  context.order();
}

void checked::complete(Context& context, const ProcessFilter& selects) {
  if (settings().check) release_sources(context, selects);
  if (strict::delays()) strict::complete(&context, selects);
  context.complete(selects);
}

void put_strided(Context& context, void* target, const void* source, const Strides& strides,
                 int rank) {
  if (strides.block == 0 || strides.count == 0) return symmetric::check_rank(rank);
  const Target first =
      first_of_blocks(target, {strides.block, strides.count, strides.to}, rank, Access::write);
  if (strict::delays() && try_delay_strided_put(context, target, source, strides, rank)) return;
  count_access_to(first, Kind::put, strides.block * strides.count);
  if (first.mapped != nullptr) return copy_strided(first.mapped, source, strides);
  context.put_strided(first, static_cast<const std::byte*>(source), strides);
}

void get_strided(Context& context, void* into, const void* target, const Strides& strides,
                 int rank) {
  if (strides.block == 0 || strides.count == 0) return symmetric::check_rank(rank);
  const Target first =
      first_of_blocks(target, {strides.block, strides.count, strides.from}, rank, Access::read);
  follow_fenced_writes(context, first.process);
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

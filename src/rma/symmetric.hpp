// One-sided operations on symmetric addresses, as OpenSHMEM gives them. Each is a look-up and a
// load or a store where the target is mapped. The rest goes to `checked`, which finds out what is
// wrong with a bad argument. Callers hold no lock.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

#include "platform/copy.hpp"
#include "rma/atomic.hpp"
#include "rma/one_sided.hpp"
#include "symmetric_heap/address.hpp"

namespace isomer::rma {

namespace checked {

void put(Context& context, void* target, const void* source, std::size_t size, int rank,
         Reuse reuse, Next next = Next::anything);
void get(Context& context, void* into, const void* target, std::size_t size, int rank, Ready ready,
         Next next = Next::anything);
void atomic(Context& context, const void* target, const Atomic& atomic, int rank, void* previous,
            Ready ready);
void put_signal(Context& context, void* target, const void* source, std::size_t size, void* signal,
                const Atomic& update, int rank, Reuse reuse);
void order(Context& context);
void complete(Context& context, const ProcessFilter& selects);

}  // namespace checked

[[gnu::always_inline]] inline void put(Context& context, void* target, const void* source,
                                       std::size_t size, int rank, Reuse reuse = Reuse::on_return,
                                       Next next = Next::anything) {
  if (std::byte* const mapped = symmetric::try_map(target, size, rank)) [[likely]] {
    return put(Mapped{mapped}, bytes_at(source, size));
  }
  checked::put(context, target, source, size, rank, reuse, next);
}

[[gnu::always_inline]] inline void get(Context& context, void* into, const void* target,
                                       std::size_t size, int rank, Ready ready = Ready::on_return,
                                       Next next = Next::anything) {
  if (std::byte* const mapped = symmetric::try_map(target, size, rank)) [[likely]] {
    return get(bytes_at(into, size), Mapped{mapped});
  }
  checked::get(context, into, target, size, rank, ready, next);
}

/// One value, which stays in a register on the fast path.
template <class T>
[[gnu::always_inline]] inline void put_value(Context& context, T* target, T value, int rank) {
  if (std::byte* const mapped = symmetric::try_map(target, sizeof(T), rank)) [[likely]] {
    std::memcpy(mapped, &value, sizeof(T));
    return;
  }
  const T in_memory = value;
  checked::put(context, target, &in_memory, sizeof(T), rank, Reuse::on_return);
}

template <class T>
[[gnu::always_inline]] inline T get_value(Context& context, const T* target, int rank) {
  if (const std::byte* const mapped = symmetric::try_map(target, sizeof(T), rank)) [[likely]] {
    const T loaded = load_unaligned<T>(mapped);
    finish_loads();
    return loaded;
  }
  T value;
  checked::get(context, &value, target, sizeof(T), rank, Ready::on_return);
  return value;
}

/// Where a word is mapped, or null if it is misaligned or not on the fast path.
template <class Word>
[[gnu::always_inline]] inline std::byte* try_map_word(const void* target, int rank) noexcept {
  // Regions start and end on page boundaries, so an aligned word is inside if its first byte is.
  return address_of(target) % sizeof(Word) == 0 ? symmetric::try_map(target, 1, rank) : nullptr;
}

/// Applies `Op` and returns the word's previous value.
template <AtomicOp Op, class Word>
[[gnu::always_inline]] inline Word fetch_atomic(Context& context, const void* target, int rank,
                                                Word operand, Word expected = 0) {
  if (std::byte* const mapped = try_map_word<Word>(target, rank)) [[likely]] {
    return apply(Op, mapped, operand, expected);
  }
  Word previous;
  checked::atomic(context, target, {operand, expected, Op, sizeof(Word)}, rank, &previous,
                  Ready::on_return);
  return previous;
}

/// Applies `Op`. The previous value is in `*previous` after the next quiet.
template <AtomicOp Op, class Word>
[[gnu::always_inline]] inline void fetch_atomic_later(Context& context, void* previous,
                                                      const void* target, int rank, Word operand,
                                                      Word expected = 0) {
  if (std::byte* const mapped = try_map_word<Word>(target, rank)) [[likely]] {
    const Word value = apply(Op, mapped, operand, expected);
    std::memcpy(previous, &value, sizeof value);
    return;
  }
  checked::atomic(context, target, {operand, expected, Op, sizeof(Word)}, rank, previous,
                  Ready::after_quiet);
}

/// Applies `Op`, at the latest by the next quiet.
template <AtomicOp Op, class Word>
[[gnu::always_inline]] inline void post_atomic(Context& context, void* target, int rank,
                                               Word operand) {
  if (std::byte* const mapped = try_map_word<Word>(target, rank)) [[likely]] {
    apply(Op, mapped, operand, Word{0});
    return;
  }
  checked::atomic(context, target, {operand, 0, Op, sizeof(Word)}, rank, nullptr,
                  Ready::after_quiet);
}

/// A put, and then `Op` (`set` or `add`) on a signal. Whoever sees the signal sees the data.
template <AtomicOp Op>
[[gnu::always_inline]] inline void put_signal(Context& context, void* target, const void* source,
                                              std::size_t size, std::uint64_t* signal,
                                              std::uint64_t value, int rank,
                                              Reuse reuse = Reuse::on_return) {
  std::byte* const data = symmetric::try_map(target, size, rank);
  std::byte* const word = try_map_word<std::uint64_t>(signal, rank);
  if (data != nullptr && word != nullptr) [[likely]] {
    put(Mapped{data}, bytes_at(source, size));
    apply(Op, word, value, std::uint64_t{0});
    return;
  }
  checked::put_signal(context, target, source, size, signal, {value, 0, Op, sizeof value}, rank,
                      reuse);
}

/// Strides may be negative or zero.
void put_strided(Context& context, void* target, const void* source, const Strides& strides,
                 int rank);
void get_strided(Context& context, void* into, const void* target, const Strides& strides,
                 int rank);

/// At each rank, the context's earlier puts and atomics take effect before its later ones.
[[gnu::always_inline]] inline void fence(Context& context) {
  if (context.has_outstanding()) [[unlikely]] {
    checked::order(context);
  }
  // Release: earlier stores into peers' memory stay ahead of later ones.
  std::atomic_thread_fence(std::memory_order_release);
}

/// Completes what the context had outstanding when it was called.
[[gnu::always_inline]] inline void quiet(Context& context) {
  if (context.has_outstanding()) [[unlikely]] {
    checked::complete(context, every_process);
  }
  // A full fence: our stores must be visible everywhere before any later load is answered.
  std::atomic_thread_fence(std::memory_order_seq_cst);
}

/// Like `quiet`, for the operations on these ranks only.
void quiet(Context& context, std::span<const int> ranks);

}  // namespace isomer::rma

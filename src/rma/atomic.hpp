// Atomic operations on one word, as every path applies them.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

namespace isomer::rma {

enum class AtomicOp : std::uint8_t {
  fetch,
  set,
  swap,
  compare_swap,
  add,
  bit_and,
  bit_or,
  bit_xor,
  maximum,  // unsigned
};

/// Signed and floating-point values travel as their bits.
template <class T>
using WordOf = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

/// Returns the word's previous value; `set` returns 0. Loads acquire and stores release, so that
/// a lock or a signal built from these orders the data around it.
template <class Word>
[[gnu::always_inline]] inline Word apply(AtomicOp op, void* address, Word operand,
                                         Word expected) noexcept {
  auto* const word = static_cast<Word*>(address);
  switch (op) {
    case AtomicOp::fetch: return __atomic_load_n(word, __ATOMIC_ACQUIRE);
    case AtomicOp::set: __atomic_store_n(word, operand, __ATOMIC_RELEASE); return 0;
    case AtomicOp::swap: return __atomic_exchange_n(word, operand, __ATOMIC_ACQ_REL);
    case AtomicOp::compare_swap:
      __atomic_compare_exchange_n(word, &expected, operand, false, __ATOMIC_ACQ_REL,
                                  __ATOMIC_ACQUIRE);
      return expected;
    case AtomicOp::add: return __atomic_fetch_add(word, operand, __ATOMIC_ACQ_REL);
    case AtomicOp::bit_and: return __atomic_fetch_and(word, operand, __ATOMIC_ACQ_REL);
    case AtomicOp::bit_or: return __atomic_fetch_or(word, operand, __ATOMIC_ACQ_REL);
    case AtomicOp::bit_xor: return __atomic_fetch_xor(word, operand, __ATOMIC_ACQ_REL);
    case AtomicOp::maximum:
      expected = __atomic_load_n(word, __ATOMIC_ACQUIRE);
      while (expected < operand &&
             !__atomic_compare_exchange_n(word, &expected, operand, true, __ATOMIC_ACQ_REL,
                                          __ATOMIC_ACQUIRE)) {
      }
      return expected;
  }
  __builtin_unreachable();
}

/// An atomic operation on its way to a word of `width` bytes, 4 or 8.
struct Atomic {
  std::uint64_t operand;
  std::uint64_t expected;
  AtomicOp op;
  std::uint8_t width;
};

template <class Word>
void apply_as(const Atomic& atomic, void* address, void* previous) noexcept {
  const Word value = apply(atomic.op, address, static_cast<Word>(atomic.operand),
                           static_cast<Word>(atomic.expected));
  if (previous != nullptr) std::memcpy(previous, &value, sizeof value);
}

/// Stores the word's previous value at `previous`, unless that is null.
inline void apply(const Atomic& atomic, void* address, void* previous) noexcept {
  if (atomic.width == 8) return apply_as<std::uint64_t>(atomic, address, previous);
  apply_as<std::uint32_t>(atomic, address, previous);
}

}  // namespace isomer::rma

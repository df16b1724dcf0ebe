// Atomic operations on a program's types, which travel as their bits.
#pragma once

#include <bit>
#include <type_traits>

#include "rma/symmetric.hpp"
#include "shmem/context.hpp"
#include "shmem/wait.hpp"

namespace isomer::shmem {

using rma::AtomicOp;

template <class T>
using Operand = std::type_identity_t<T>;

template <class T>
[[gnu::always_inline]] inline rma::WordOf<T> bits_of(T value) noexcept {
  return std::bit_cast<rma::WordOf<T>>(value);
}

template <AtomicOp Op, class T>
[[gnu::always_inline]] inline void update(Route route, T* dest, Operand<T> value) {
  rma::post_atomic<Op>(route.stream, dest, route.rank, bits_of(value));
}

template <AtomicOp Op, class T>
[[gnu::always_inline]] inline T fetch(Route route, const T* dest, Operand<T> value = {},
                                      Operand<T> expected = {}) {
  const auto previous =
      rma::fetch_atomic<Op>(route.stream, dest, route.rank, bits_of(value), bits_of(expected));
  // Programs spin on these three, and on no other.
  if (Op == AtomicOp::fetch || Op == AtomicOp::swap ||
      (Op == AtomicOp::compare_swap && previous != bits_of(expected))) {
    note_polled(dest, previous);
  }
  return std::bit_cast<T>(previous);
}

template <AtomicOp Op, class T>
[[gnu::always_inline]] inline void fetch_later(Route route, T* previous, const T* dest,
                                               Operand<T> value = {}, Operand<T> expected = {}) {
  rma::fetch_atomic_later<Op>(route.stream, previous, dest, route.rank, bits_of(value),
                              bits_of(expected));
}

}  // namespace isomer::shmem

// Puts and gets of `count` elements of `element` bytes each.
#pragma once

#include <shmem.h>

#include <cstddef>
#include <cstdint>

#include "rma/symmetric.hpp"
#include "shmem/arguments.hpp"
#include "shmem/context.hpp"

namespace isomer::shmem {

[[gnu::always_inline]] inline void put(Route route, void* dest, const void* source,
                                       std::size_t count, std::size_t element, rma::Reuse reuse) {
  rma::put(route.stream, dest, source, bytes_in(count, element), route.rank, reuse);
}

[[gnu::always_inline]] inline void get(Route route, void* dest, const void* source,
                                       std::size_t count, std::size_t element, rma::Ready ready) {
  rma::get(route.stream, dest, source, bytes_in(count, element), route.rank, ready);
}

/// What follows the data of a put-with-signal.
struct Signal {
  std::uint64_t* word;
  std::uint64_t value;
  int operation;
};

[[gnu::always_inline]] inline void put_signal(Route route, void* dest, const void* source,
                                              std::size_t count, std::size_t element, Signal signal,
                                              rma::Reuse reuse) {
  const std::size_t size = bytes_in(count, element);
  if (signal.operation == SHMEM_SIGNAL_SET) {
    rma::put_signal<rma::AtomicOp::set>(route.stream, dest, source, size, signal.word, signal.value,
                                        route.rank, reuse);
  } else if (signal.operation == SHMEM_SIGNAL_ADD) {
    rma::put_signal<rma::AtomicOp::add>(route.stream, dest, source, size, signal.word, signal.value,
                                        route.rank, reuse);
  } else {
    fail("sig_op {} is neither SHMEM_SIGNAL_SET nor SHMEM_SIGNAL_ADD", signal.operation);
  }
}

/// `count` blocks of `block` elements each. The strides count elements too.
struct StridedArray {
  std::size_t element;
  std::size_t block;
  std::size_t count;
  std::ptrdiff_t dest_stride;
  std::ptrdiff_t source_stride;
};

void put_blocks(Route route, void* dest, const void* source, const StridedArray& blocks);
void get_blocks(Route route, void* dest, const void* source, const StridedArray& blocks);

}  // namespace isomer::shmem

// Puts and gets. A put is done with its source on return, so only checks tell its _nbi form apart.
#include "shmem/calls/define.hpp"
#include "shmem/transfer.hpp"

namespace isomer::shmem {

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.

/// shmem<N>_put<SIZE> and its kin. Either N or SIZE is empty.
#define DEFINE_CONTIGUOUS(T, N, SIZE, element)                         \
  DEFINE_PUT(T, N##_put##SIZE, element, on_return)                     \
  DEFINE_PUT(T, N##_put##SIZE##_nbi, element, after_quiet)             \
  DEFINE_GET(T, N##_get##SIZE, element, rma::Ready::on_return)         \
  DEFINE_GET(T, N##_get##SIZE##_nbi, element, rma::Ready::after_quiet) \
  DEFINE_PUT_SIGNAL(T, N##_put##SIZE##_signal, element, on_return)     \
  DEFINE_PUT_SIGNAL(T, N##_put##SIZE##_signal_nbi, element, after_quiet)

#define DEFINE_PUT(T, name, element, reuse)                                               \
  ISOMER_SHMEM_DEFINE_CTX(void, name, (T * dest, const T* source, size_t nelems, int pe), \
                          put(route, dest, source, nelems, element, rma::Reuse::reuse))

#define DEFINE_GET(T, name, element, ready)                                               \
  ISOMER_SHMEM_DEFINE_CTX(void, name, (T * dest, const T* source, size_t nelems, int pe), \
                          get(route, dest, source, nelems, element, ready))

#define DEFINE_PUT_SIGNAL(T, name, element, reuse)                                       \
  ISOMER_SHMEM_DEFINE_CTX(void, name,                                                    \
                          (T * dest, const T* source, size_t nelems, uint64_t* sig_addr, \
                           uint64_t signal, int sig_op, int pe),                         \
                          put_signal(route, dest, source, nelems, element,               \
                                     {sig_addr, signal, sig_op}, rma::Reuse::reuse))

#define DEFINE_STRIDED(T, N, SIZE, element)                                    \
  DEFINE_STRIDED_PAIR(T, N##_iput##SIZE, N##_ibput##SIZE, element, put_blocks) \
  DEFINE_STRIDED_PAIR(T, N##_iget##SIZE, N##_ibget##SIZE, element, get_blocks)

#define DEFINE_STRIDED_PAIR(T, of_elements, of_blocks, element, move)                             \
  ISOMER_SHMEM_DEFINE_CTX(                                                                        \
      void, of_elements,                                                                          \
      (T * dest, const T* source, ptrdiff_t dst, ptrdiff_t sst, size_t nelems, int pe),           \
      move(route, dest, source, {element, 1, nelems, dst, sst}))                                  \
  ISOMER_SHMEM_DEFINE_CTX(void, of_blocks,                                                        \
                          (T * dest, const T* source, ptrdiff_t dst, ptrdiff_t sst, size_t bsize, \
                           size_t nblocks, int pe),                                               \
                          move(route, dest, source, {element, bsize, nblocks, dst, sst}))

#define DEFINE_TYPED_TRANSFERS(T, N, unused)                                     \
  ISOMER_SHMEM_DEFINE_CTX(void, N##_p, (T * dest, T value, int pe),              \
                          rma::put_value(route.stream, dest, value, route.rank)) \
  ISOMER_SHMEM_DEFINE_CTX(T, N##_g, (const T* source, int pe),                   \
                          rma::get_value(route.stream, source, route.rank))      \
  DEFINE_CONTIGUOUS(T, N, , sizeof(T))                                           \
  DEFINE_STRIDED(T, N, , sizeof(T))

#define DEFINE_SIZED_TRANSFERS(SIZE, element) \
  DEFINE_CONTIGUOUS(void, , SIZE, element)    \
  DEFINE_STRIDED(void, , SIZE, element)

// NOLINTEND(bugprone-macro-parentheses)

ISOMER_SHMEM_RMA_TYPES(DEFINE_TYPED_TRANSFERS, )
ISOMER_SHMEM_SIZES(DEFINE_SIZED_TRANSFERS)
DEFINE_CONTIGUOUS(void, , mem, 1)

}  // namespace isomer::shmem

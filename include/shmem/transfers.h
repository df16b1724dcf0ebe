/* Puts, gets and signals. Each has a shmem_ctx_ form too. */
#pragma once

#include "constants.h"
#include "declare.h"
#include "types.h"

/* clang-format off */
/* shmem_long_put, shmem_ctx_double_g and the like. */
#define ISOMER_SHMEM_TRANSFERS(T, N, CALL) \
  CALL(void, N, _p, (T* dest, T value, int pe)) \
  CALL(T, N, _g, (const T* source, int pe)) \
  CALL(void, N, _put, (T* dest, const T* source, size_t nelems, int pe)) \
  CALL(void, N, _get, (T* dest, const T* source, size_t nelems, int pe)) \
  CALL(void, N, _put_nbi, (T* dest, const T* source, size_t nelems, int pe)) \
  CALL(void, N, _get_nbi, (T* dest, const T* source, size_t nelems, int pe)) \
  CALL(void, N, _put_signal, (T* dest, const T* source, size_t nelems, uint64_t* sig_addr, \
        uint64_t signal, int sig_op, int pe)) \
  CALL(void, N, _put_signal_nbi, (T* dest, const T* source, size_t nelems, uint64_t* sig_addr, \
        uint64_t signal, int sig_op, int pe)) \
  CALL(void, N, _iput, (T* dest, const T* source, ptrdiff_t dst, ptrdiff_t sst, size_t nelems, \
        int pe)) \
  CALL(void, N, _iget, (T* dest, const T* source, ptrdiff_t dst, ptrdiff_t sst, size_t nelems, \
        int pe)) \
  CALL(void, N, _ibput, (T* dest, const T* source, ptrdiff_t dst, ptrdiff_t sst, size_t bsize, \
        size_t nblocks, int pe)) \
  CALL(void, N, _ibget, (T* dest, const T* source, ptrdiff_t dst, ptrdiff_t sst, size_t bsize, \
        size_t nblocks, int pe))
ISOMER_SHMEM_RMA_TYPES(ISOMER_SHMEM_TRANSFERS, ISOMER_SHMEM_CTX_TYPED)

/* shmem_put64, shmem_getmem_nbi and the like. */
#define ISOMER_SHMEM_SIZED_TRANSFERS(SIZE, bytes) \
  ISOMER_SHMEM_CTX_CALL(void, _put##SIZE, (void* dest, const void* source, size_t nelems, int pe)) \
  ISOMER_SHMEM_CTX_CALL(void, _get##SIZE, (void* dest, const void* source, size_t nelems, int pe)) \
  ISOMER_SHMEM_CTX_CALL(void, _put##SIZE##_nbi, (void* dest, const void* source, size_t nelems, \
        int pe)) \
  ISOMER_SHMEM_CTX_CALL(void, _get##SIZE##_nbi, (void* dest, const void* source, size_t nelems, \
        int pe)) \
  ISOMER_SHMEM_CTX_CALL(void, _put##SIZE##_signal, (void* dest, const void* source, \
        size_t nelems, uint64_t* sig_addr, uint64_t signal, int sig_op, int pe)) \
  ISOMER_SHMEM_CTX_CALL(void, _put##SIZE##_signal_nbi, (void* dest, const void* source, \
        size_t nelems, uint64_t* sig_addr, uint64_t signal, int sig_op, int pe))
ISOMER_SHMEM_SIZES(ISOMER_SHMEM_SIZED_TRANSFERS)
ISOMER_SHMEM_SIZED_TRANSFERS(mem, 1)

#define ISOMER_SHMEM_SIZED_STRIDED_TRANSFERS(SIZE, bytes) \
  ISOMER_SHMEM_CTX_CALL(void, _iput##SIZE, (void* dest, const void* source, ptrdiff_t dst, \
        ptrdiff_t sst, size_t nelems, int pe)) \
  ISOMER_SHMEM_CTX_CALL(void, _iget##SIZE, (void* dest, const void* source, ptrdiff_t dst, \
        ptrdiff_t sst, size_t nelems, int pe)) \
  ISOMER_SHMEM_CTX_CALL(void, _ibput##SIZE, (void* dest, const void* source, ptrdiff_t dst, \
        ptrdiff_t sst, size_t bsize, size_t nblocks, int pe)) \
  ISOMER_SHMEM_CTX_CALL(void, _ibget##SIZE, (void* dest, const void* source, ptrdiff_t dst, \
        ptrdiff_t sst, size_t bsize, size_t nblocks, int pe))
ISOMER_SHMEM_SIZES(ISOMER_SHMEM_SIZED_STRIDED_TRANSFERS)

ISOMER_SHMEM_CTX_CALL(void, _signal_set, (uint64_t* sig_addr, uint64_t signal, int pe))
ISOMER_SHMEM_CTX_CALL(void, _signal_add, (uint64_t* sig_addr, uint64_t signal, int pe))
/* clang-format on */

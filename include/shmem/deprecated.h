/* Calls that OpenSHMEM has deprecated, and the cache calls that it has dropped. */
#pragma once

#include "constants.h"
#include "declare.h"
#include "types.h"

/* clang-format off */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
void start_pes(int npes);
int _my_pe(void);
int _num_pes(void);
void* shmalloc(size_t size);
void* shmemalign(size_t alignment, size_t size);
void* shrealloc(void* ptr, size_t size);
void shfree(void* ptr);

void pstart_pes(int npes);
int p_my_pe(void);
int p_num_pes(void);
void* pshmalloc(size_t size);
void* pshmemalign(size_t alignment, size_t size);
void* pshrealloc(void* ptr, size_t size);
void pshfree(void* ptr);
/* NOLINTEND(bugprone-reserved-identifier) */

/* Caches are coherent, so these do nothing. */
ISOMER_SHMEM_CALL(void, _clear_cache_inv, (void))
ISOMER_SHMEM_CALL(void, _set_cache_inv, (void))
ISOMER_SHMEM_CALL(void, _udcflush, (void))
ISOMER_SHMEM_CALL(void, _clear_cache_line_inv, (void* dest))
ISOMER_SHMEM_CALL(void, _set_cache_line_inv, (void* dest))
ISOMER_SHMEM_CALL(void, _udcflush_line, (void* dest))

#define ISOMER_SHMEM_OLD_EXTENDED_ATOMICS(T, N, CALL) \
  CALL(T, N, _fetch, (const T* source, int pe)) \
  CALL(void, N, _set, (T* dest, T value, int pe)) \
  CALL(T, N, _swap, (T* dest, T value, int pe))
ISOMER_SHMEM_OLD_EXTENDED_AMO_TYPES(ISOMER_SHMEM_OLD_EXTENDED_ATOMICS, ISOMER_SHMEM_TYPED)

#define ISOMER_SHMEM_OLD_ATOMICS(T, N, CALL) \
  CALL(T, N, _cswap, (T* dest, T cond, T value, int pe)) \
  CALL(void, N, _inc, (T* dest, int pe)) \
  CALL(T, N, _finc, (T* dest, int pe)) \
  CALL(void, N, _add, (T* dest, T value, int pe)) \
  CALL(T, N, _fadd, (T* dest, T value, int pe))
ISOMER_SHMEM_OLD_AMO_TYPES(ISOMER_SHMEM_OLD_ATOMICS, ISOMER_SHMEM_TYPED)

ISOMER_SHMEM_CALL(void, _wait_until, (long* ivar, int cmp, long cmp_value))
ISOMER_SHMEM_CALL(void, _wait, (long* ivar, long cmp_value))
#define ISOMER_SHMEM_OLD_WAITS(T, N, CALL) CALL(void, N, _wait, (T* ivar, T cmp_value))
ISOMER_SHMEM_OLD_INTEGER_TYPES(ISOMER_SHMEM_OLD_WAITS, ISOMER_SHMEM_TYPED)

/* Collectives over active sets. */
ISOMER_SHMEM_CALL(void, _barrier, (int PE_start, int logPE_stride, int PE_size, long* pSync))
ISOMER_SHMEM_CALL(void, _sync, (int PE_start, int logPE_stride, int PE_size, long* pSync))

#define ISOMER_SHMEM_OLD_COLLECTIVES(SIZE) \
  ISOMER_SHMEM_CALL(void, _broadcast##SIZE, (void* dest, const void* source, size_t nelems, \
        int PE_root, int PE_start, int logPE_stride, int PE_size, long* pSync)) \
  ISOMER_SHMEM_CALL(void, _collect##SIZE, (void* dest, const void* source, size_t nelems, \
        int PE_start, int logPE_stride, int PE_size, long* pSync)) \
  ISOMER_SHMEM_CALL(void, _fcollect##SIZE, (void* dest, const void* source, size_t nelems, \
        int PE_start, int logPE_stride, int PE_size, long* pSync)) \
  ISOMER_SHMEM_CALL(void, _alltoall##SIZE, (void* dest, const void* source, size_t nelems, \
        int PE_start, int logPE_stride, int PE_size, long* pSync)) \
  ISOMER_SHMEM_CALL(void, _alltoalls##SIZE, (void* dest, const void* source, ptrdiff_t dst, \
        ptrdiff_t sst, size_t nelems, int PE_start, int logPE_stride, int PE_size, long* pSync))
ISOMER_SHMEM_OLD_COLLECTIVES(32)
ISOMER_SHMEM_OLD_COLLECTIVES(64)

#define ISOMER_SHMEM_OLD_BITWISE_REDUCTIONS(T, N, CALL) \
  CALL(void, N, _and_to_all, (T* dest, const T* source, int nreduce, int PE_start, \
        int logPE_stride, int PE_size, T* pWrk, long* pSync)) \
  CALL(void, N, _or_to_all, (T* dest, const T* source, int nreduce, int PE_start, \
        int logPE_stride, int PE_size, T* pWrk, long* pSync)) \
  CALL(void, N, _xor_to_all, (T* dest, const T* source, int nreduce, int PE_start, \
        int logPE_stride, int PE_size, T* pWrk, long* pSync))
ISOMER_SHMEM_OLD_INTEGER_TYPES(ISOMER_SHMEM_OLD_BITWISE_REDUCTIONS, ISOMER_SHMEM_TYPED)

#define ISOMER_SHMEM_OLD_EXTREMA(T, N, CALL) \
  CALL(void, N, _max_to_all, (T* dest, const T* source, int nreduce, int PE_start, \
        int logPE_stride, int PE_size, T* pWrk, long* pSync)) \
  CALL(void, N, _min_to_all, (T* dest, const T* source, int nreduce, int PE_start, \
        int logPE_stride, int PE_size, T* pWrk, long* pSync))
ISOMER_SHMEM_OLD_REAL_TYPES(ISOMER_SHMEM_OLD_EXTREMA, ISOMER_SHMEM_TYPED)

#define ISOMER_SHMEM_OLD_SUMS(T, N, CALL) \
  CALL(void, N, _sum_to_all, (T* dest, const T* source, int nreduce, int PE_start, \
        int logPE_stride, int PE_size, T* pWrk, long* pSync)) \
  CALL(void, N, _prod_to_all, (T* dest, const T* source, int nreduce, int PE_start, \
        int logPE_stride, int PE_size, T* pWrk, long* pSync))
ISOMER_SHMEM_OLD_SUM_TYPES(ISOMER_SHMEM_OLD_SUMS, ISOMER_SHMEM_TYPED)
/* clang-format on */

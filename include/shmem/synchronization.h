/* Ordering, completion, locks, and waiting for a variable of this PE to change. */
#pragma once

#include "constants.h"
#include "declare.h"
#include "types.h"

/* clang-format off */
ISOMER_SHMEM_CALL(void, _fence, (void))
ISOMER_SHMEM_CALL(void, _quiet, (void))
ISOMER_SHMEM_CALL(void, _ctx_fence, (shmem_ctx_t ctx))
ISOMER_SHMEM_CALL(void, _ctx_quiet, (shmem_ctx_t ctx))
ISOMER_SHMEM_CTX_CALL(void, _pe_quiet, (const int* target_pes, size_t npes))

ISOMER_SHMEM_CALL(void, _set_lock, (long* lock))
ISOMER_SHMEM_CALL(int, _test_lock, (long* lock))
ISOMER_SHMEM_CALL(void, _clear_lock, (long* lock))

ISOMER_SHMEM_CALL(uint64_t, _signal_fetch, (const uint64_t* sig_addr))
ISOMER_SHMEM_CALL(uint64_t, _signal_wait_until, (uint64_t* sig_addr, int cmp, uint64_t cmp_value))

/* shmem_int_wait_until and the like. */
#define ISOMER_SHMEM_WAITS(T, N, CALL) \
  CALL(void, N, _wait_until, (T* ivar, int cmp, T cmp_value)) \
  CALL(int, N, _test, (T* ivar, int cmp, T cmp_value))
ISOMER_SHMEM_WAIT_TYPES(ISOMER_SHMEM_WAITS, ISOMER_SHMEM_TYPED)

#define ISOMER_SHMEM_ARRAY_WAITS(T, N, CALL) \
  CALL(void, N, _wait_until_all, (T* ivars, size_t nelems, const int* status, int cmp, \
        T cmp_value)) \
  CALL(size_t, N, _wait_until_any, (T* ivars, size_t nelems, const int* status, int cmp, \
        T cmp_value)) \
  CALL(size_t, N, _wait_until_some, (T* ivars, size_t nelems, size_t* indices, \
        const int* status, int cmp, T cmp_value)) \
  CALL(void, N, _wait_until_all_vector, (T* ivars, size_t nelems, const int* status, int cmp, \
        const T* cmp_values)) \
  CALL(size_t, N, _wait_until_any_vector, (T* ivars, size_t nelems, const int* status, int cmp, \
        const T* cmp_values)) \
  CALL(size_t, N, _wait_until_some_vector, (T* ivars, size_t nelems, size_t* indices, \
        const int* status, int cmp, const T* cmp_values)) \
  CALL(int, N, _test_all, (T* ivars, size_t nelems, const int* status, int cmp, T cmp_value)) \
  CALL(size_t, N, _test_any, (T* ivars, size_t nelems, const int* status, int cmp, T cmp_value)) \
  CALL(size_t, N, _test_some, (T* ivars, size_t nelems, size_t* indices, const int* status, \
        int cmp, T cmp_value)) \
  CALL(int, N, _test_all_vector, (T* ivars, size_t nelems, const int* status, int cmp, \
        const T* cmp_values)) \
  CALL(size_t, N, _test_any_vector, (T* ivars, size_t nelems, const int* status, int cmp, \
        const T* cmp_values)) \
  CALL(size_t, N, _test_some_vector, (T* ivars, size_t nelems, size_t* indices, \
        const int* status, int cmp, const T* cmp_values))
ISOMER_SHMEM_WAIT_TYPES(ISOMER_SHMEM_ARRAY_WAITS, ISOMER_SHMEM_TYPED)
/* clang-format on */

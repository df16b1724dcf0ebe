/* Atomic operations, such as shmem_long_atomic_add. Each has a shmem_ctx_ form too. */
#pragma once

#include "constants.h"
#include "declare.h"
#include "types.h"

/* clang-format off */
#define ISOMER_SHMEM_EXTENDED_ATOMICS(T, N, CALL) \
  CALL(T, N, _atomic_fetch, (const T* source, int pe)) \
  CALL(void, N, _atomic_fetch_nbi, (T* fetch, const T* source, int pe)) \
  CALL(void, N, _atomic_set, (T* dest, T value, int pe)) \
  CALL(T, N, _atomic_swap, (T* dest, T value, int pe)) \
  CALL(void, N, _atomic_swap_nbi, (T* fetch, T* dest, T value, int pe))
ISOMER_SHMEM_EXTENDED_AMO_TYPES(ISOMER_SHMEM_EXTENDED_ATOMICS, ISOMER_SHMEM_CTX_TYPED)

#define ISOMER_SHMEM_STANDARD_ATOMICS(T, N, CALL) \
  CALL(T, N, _atomic_compare_swap, (T* dest, T cond, T value, int pe)) \
  CALL(void, N, _atomic_compare_swap_nbi, (T* fetch, T* dest, T cond, T value, int pe)) \
  CALL(void, N, _atomic_inc, (T* dest, int pe)) \
  CALL(T, N, _atomic_fetch_inc, (T* dest, int pe)) \
  CALL(void, N, _atomic_fetch_inc_nbi, (T* fetch, T* dest, int pe)) \
  CALL(void, N, _atomic_add, (T* dest, T value, int pe)) \
  CALL(T, N, _atomic_fetch_add, (T* dest, T value, int pe)) \
  CALL(void, N, _atomic_fetch_add_nbi, (T* fetch, T* dest, T value, int pe))
ISOMER_SHMEM_AMO_TYPES(ISOMER_SHMEM_STANDARD_ATOMICS, ISOMER_SHMEM_CTX_TYPED)

#define ISOMER_SHMEM_BITWISE_ATOMICS(T, N, CALL) \
  CALL(void, N, _atomic_and, (T* dest, T value, int pe)) \
  CALL(T, N, _atomic_fetch_and, (T* dest, T value, int pe)) \
  CALL(void, N, _atomic_fetch_and_nbi, (T* fetch, T* dest, T value, int pe)) \
  CALL(void, N, _atomic_or, (T* dest, T value, int pe)) \
  CALL(T, N, _atomic_fetch_or, (T* dest, T value, int pe)) \
  CALL(void, N, _atomic_fetch_or_nbi, (T* fetch, T* dest, T value, int pe)) \
  CALL(void, N, _atomic_xor, (T* dest, T value, int pe)) \
  CALL(T, N, _atomic_fetch_xor, (T* dest, T value, int pe)) \
  CALL(void, N, _atomic_fetch_xor_nbi, (T* fetch, T* dest, T value, int pe))
ISOMER_SHMEM_BITWISE_AMO_TYPES(ISOMER_SHMEM_BITWISE_ATOMICS, ISOMER_SHMEM_CTX_TYPED)
/* clang-format on */

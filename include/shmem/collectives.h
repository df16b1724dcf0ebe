/* Collectives over teams. */
#pragma once

#include "constants.h"
#include "declare.h"
#include "types.h"

/* clang-format off */
ISOMER_SHMEM_CALL(void, _barrier_all, (void))
ISOMER_SHMEM_CALL(void, _sync_all, (void))
ISOMER_SHMEM_CALL(int, _team_sync, (shmem_team_t team))

ISOMER_SHMEM_CALL(int, _broadcastmem, (shmem_team_t team, void* dest, const void* source,
    size_t nelems, int PE_root))
ISOMER_SHMEM_CALL(int, _collectmem, (shmem_team_t team, void* dest, const void* source,
    size_t nelems))
ISOMER_SHMEM_CALL(int, _fcollectmem, (shmem_team_t team, void* dest, const void* source,
    size_t nelems))
ISOMER_SHMEM_CALL(int, _alltoallmem, (shmem_team_t team, void* dest, const void* source,
    size_t nelems))
ISOMER_SHMEM_CALL(int, _alltoallsmem, (shmem_team_t team, void* dest, const void* source,
    ptrdiff_t dst, ptrdiff_t sst, size_t nelems))

/* shmem_long_broadcast, shmem_double_sum_reduce and the like. */
#define ISOMER_SHMEM_COLLECTIVES(T, N, CALL) \
  CALL(int, N, _broadcast, (shmem_team_t team, T* dest, const T* source, size_t nelems, \
        int PE_root)) \
  CALL(int, N, _collect, (shmem_team_t team, T* dest, const T* source, size_t nelems)) \
  CALL(int, N, _fcollect, (shmem_team_t team, T* dest, const T* source, size_t nelems)) \
  CALL(int, N, _alltoall, (shmem_team_t team, T* dest, const T* source, size_t nelems)) \
  CALL(int, N, _alltoalls, (shmem_team_t team, T* dest, const T* source, ptrdiff_t dst, \
        ptrdiff_t sst, size_t nelems))
ISOMER_SHMEM_RMA_TYPES(ISOMER_SHMEM_COLLECTIVES, ISOMER_SHMEM_TYPED)

#define ISOMER_SHMEM_BITWISE_REDUCTIONS(T, N, CALL) \
  CALL(int, N, _and_reduce, (shmem_team_t team, T* dest, const T* source, size_t nelems)) \
  CALL(int, N, _or_reduce, (shmem_team_t team, T* dest, const T* source, size_t nelems)) \
  CALL(int, N, _xor_reduce, (shmem_team_t team, T* dest, const T* source, size_t nelems))
ISOMER_SHMEM_BITWISE_REDUCE_TYPES(ISOMER_SHMEM_BITWISE_REDUCTIONS, ISOMER_SHMEM_TYPED)

#define ISOMER_SHMEM_EXTREMA(T, N, CALL) \
  CALL(int, N, _max_reduce, (shmem_team_t team, T* dest, const T* source, size_t nelems)) \
  CALL(int, N, _min_reduce, (shmem_team_t team, T* dest, const T* source, size_t nelems))
ISOMER_SHMEM_RMA_TYPES(ISOMER_SHMEM_EXTREMA, ISOMER_SHMEM_TYPED)

#define ISOMER_SHMEM_SUMS(T, N, CALL) \
  CALL(int, N, _sum_reduce, (shmem_team_t team, T* dest, const T* source, size_t nelems)) \
  CALL(int, N, _prod_reduce, (shmem_team_t team, T* dest, const T* source, size_t nelems)) \
  CALL(int, N, _sum_inscan, (shmem_team_t team, T* dest, const T* source, size_t nelems)) \
  CALL(int, N, _sum_exscan, (shmem_team_t team, T* dest, const T* source, size_t nelems))
ISOMER_SHMEM_SUM_TYPES(ISOMER_SHMEM_SUMS, ISOMER_SHMEM_TYPED)
/* clang-format on */

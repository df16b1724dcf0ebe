/* The type-generic calls for C++. An overload is another name for the typed call's symbol, so it
 * has no code of its own, and profiling libraries see the typed call. */
#pragma once

#include "constants.h"
#include "declare.h"
#include "types.h"

/* clang-format off */
#define ISOMER_SHMEM_RENAME(result, name, parameters, symbol) \
  ISOMER_SHMEM_DIRECT result name parameters __asm__(#symbol);
#define ISOMER_SHMEM_OVERLOAD(result, N, name, parameters) \
  ISOMER_SHMEM_RENAME(result, shmem##name, parameters, shmem##N##name)
#define ISOMER_SHMEM_CTX_OVERLOAD(result, N, name, parameters) \
  ISOMER_SHMEM_OVERLOAD(result, N, name, parameters) \
  ISOMER_SHMEM_OVERLOAD(result, _ctx##N, name, ISOMER_SHMEM_CTX_FIRST parameters)

/* A program may include shmem.h inside extern "C". */
extern "C++" {

ISOMER_SHMEM_DISTINCT_RMA_TYPES(ISOMER_SHMEM_TRANSFERS, ISOMER_SHMEM_CTX_OVERLOAD)
ISOMER_SHMEM_DISTINCT_EXTENDED_AMO_TYPES(ISOMER_SHMEM_EXTENDED_ATOMICS, ISOMER_SHMEM_CTX_OVERLOAD)
ISOMER_SHMEM_DISTINCT_AMO_TYPES(ISOMER_SHMEM_STANDARD_ATOMICS, ISOMER_SHMEM_CTX_OVERLOAD)
ISOMER_SHMEM_DISTINCT_BITWISE_AMO_TYPES(ISOMER_SHMEM_BITWISE_ATOMICS, ISOMER_SHMEM_CTX_OVERLOAD)
ISOMER_SHMEM_DISTINCT_WAIT_TYPES(ISOMER_SHMEM_ARRAY_WAITS, ISOMER_SHMEM_OVERLOAD)
ISOMER_SHMEM_DISTINCT_RMA_TYPES(ISOMER_SHMEM_COLLECTIVES, ISOMER_SHMEM_OVERLOAD)
ISOMER_SHMEM_DISTINCT_BITWISE_REDUCE_TYPES(ISOMER_SHMEM_BITWISE_REDUCTIONS, ISOMER_SHMEM_OVERLOAD)
ISOMER_SHMEM_DISTINCT_RMA_TYPES(ISOMER_SHMEM_EXTREMA, ISOMER_SHMEM_OVERLOAD)
ISOMER_SHMEM_DISTINCT_SUM_TYPES(ISOMER_SHMEM_SUMS, ISOMER_SHMEM_OVERLOAD)

/* The deprecated names of atomics take all the types that the present ones do. */
#define ISOMER_SHMEM_NOW_fetch _atomic_fetch
#define ISOMER_SHMEM_NOW_set _atomic_set
#define ISOMER_SHMEM_NOW_swap _atomic_swap
#define ISOMER_SHMEM_NOW_cswap _atomic_compare_swap
#define ISOMER_SHMEM_NOW_inc _atomic_inc
#define ISOMER_SHMEM_NOW_finc _atomic_fetch_inc
#define ISOMER_SHMEM_NOW_add _atomic_add
#define ISOMER_SHMEM_NOW_fadd _atomic_fetch_add
#define ISOMER_SHMEM_OLD_OVERLOAD(result, N, name, parameters) \
  ISOMER_SHMEM_OVERLOAD_AS(result, N, name, parameters, ISOMER_SHMEM_NOW##name)
#define ISOMER_SHMEM_OVERLOAD_AS(result, N, name, parameters, now) \
  ISOMER_SHMEM_OVERLOAD_OF(result, N, name, parameters, now)
#define ISOMER_SHMEM_OVERLOAD_OF(result, N, name, parameters, now) \
  ISOMER_SHMEM_RENAME(result, shmem##name, parameters, shmem##N##now)
ISOMER_SHMEM_DISTINCT_EXTENDED_AMO_TYPES(ISOMER_SHMEM_OLD_EXTENDED_ATOMICS,
                                         ISOMER_SHMEM_OLD_OVERLOAD)
ISOMER_SHMEM_DISTINCT_AMO_TYPES(ISOMER_SHMEM_OLD_ATOMICS, ISOMER_SHMEM_OLD_OVERLOAD)

/* shmem_wait_until for long is the deprecated C function of that name. */
ISOMER_SHMEM_WAIT_OVERLOAD_TYPES(ISOMER_SHMEM_WAITS, ISOMER_SHMEM_OVERLOAD)
ISOMER_SHMEM_OVERLOAD(int, _long, _test, (long* ivar, int cmp, long cmp_value))

ISOMER_SHMEM_OVERLOAD(void, _ctx, _signal_set, (shmem_ctx_t ctx, uint64_t* sig_addr,
    uint64_t signal, int pe))
ISOMER_SHMEM_OVERLOAD(void, _ctx, _signal_add, (shmem_ctx_t ctx, uint64_t* sig_addr,
    uint64_t signal, int pe))
ISOMER_SHMEM_OVERLOAD(int, _team, _sync, (shmem_team_t team))

}
/* clang-format on */

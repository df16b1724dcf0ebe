/* C11's type-generic calls. Each selects a typed call by what its first pointer points to. */
#pragma once

#include "constants.h"
#include "declare.h"
#include "types.h"

/* clang-format off */
#define ISOMER_SHMEM_CASE(T, N, name) , T: shmem##N##name
#define ISOMER_SHMEM_CTX_CASE(T, N, name) , T: shmem_ctx##N##name
#define ISOMER_SHMEM_SELECT(TYPES, CASE, name, pointer) \
  _Generic(*(pointer) ISOMER_SHMEM_##TYPES(CASE, name))
#define ISOMER_SHMEM_FIRST(first, ...) (first)
#define ISOMER_SHMEM_SECOND(first, second, ...) (second)

/* For calls that start with the pointer, and for those that start with a team. */
#define ISOMER_SHMEM_GENERIC(TYPES, name, ...) \
  ISOMER_SHMEM_SELECT(TYPES, ISOMER_SHMEM_CASE, name, ISOMER_SHMEM_FIRST(__VA_ARGS__, \
        0))(__VA_ARGS__)
#define ISOMER_SHMEM_TEAM_GENERIC(TYPES, name, team, ...) \
  ISOMER_SHMEM_SELECT(TYPES, ISOMER_SHMEM_CASE, name, ISOMER_SHMEM_FIRST(__VA_ARGS__, 0))(team, \
        __VA_ARGS__)

/* For calls that may start with a context. Both branches of a selection must compile, so both are
 * given the same pointer. */
#define ISOMER_SHMEM_IF_CTX(with, without, ...) \
  _Generic(ISOMER_SHMEM_FIRST(__VA_ARGS__, 0), shmem_ctx_t: with, default: without)
#define ISOMER_SHMEM_POINTER(...) \
  ISOMER_SHMEM_IF_CTX(ISOMER_SHMEM_SECOND(__VA_ARGS__, 0), ISOMER_SHMEM_FIRST(__VA_ARGS__, 0), \
        __VA_ARGS__)
#define ISOMER_SHMEM_CTX_GENERIC(TYPES, name, ...) \
  ISOMER_SHMEM_IF_CTX( \
      ISOMER_SHMEM_SELECT(TYPES, ISOMER_SHMEM_CTX_CASE, name, ISOMER_SHMEM_POINTER(__VA_ARGS__)), \
      ISOMER_SHMEM_SELECT(TYPES, ISOMER_SHMEM_CASE, name, ISOMER_SHMEM_POINTER(__VA_ARGS__)), \
      __VA_ARGS__)(__VA_ARGS__)

#define shmem_p(...) ISOMER_SHMEM_CTX_GENERIC(DISTINCT_RMA_TYPES, _p, __VA_ARGS__)
#define shmem_g(...) ISOMER_SHMEM_CTX_GENERIC(DISTINCT_RMA_TYPES, _g, __VA_ARGS__)
#define shmem_put(...) ISOMER_SHMEM_CTX_GENERIC(DISTINCT_RMA_TYPES, _put, __VA_ARGS__)
#define shmem_get(...) ISOMER_SHMEM_CTX_GENERIC(DISTINCT_RMA_TYPES, _get, __VA_ARGS__)
#define shmem_put_nbi(...) ISOMER_SHMEM_CTX_GENERIC(DISTINCT_RMA_TYPES, _put_nbi, __VA_ARGS__)
#define shmem_get_nbi(...) ISOMER_SHMEM_CTX_GENERIC(DISTINCT_RMA_TYPES, _get_nbi, __VA_ARGS__)
#define shmem_put_signal(...) ISOMER_SHMEM_CTX_GENERIC(DISTINCT_RMA_TYPES, _put_signal, __VA_ARGS__)
#define shmem_put_signal_nbi(...) \
  ISOMER_SHMEM_CTX_GENERIC(DISTINCT_RMA_TYPES, _put_signal_nbi, __VA_ARGS__)
#define shmem_iput(...) ISOMER_SHMEM_CTX_GENERIC(DISTINCT_RMA_TYPES, _iput, __VA_ARGS__)
#define shmem_iget(...) ISOMER_SHMEM_CTX_GENERIC(DISTINCT_RMA_TYPES, _iget, __VA_ARGS__)
#define shmem_ibput(...) ISOMER_SHMEM_CTX_GENERIC(DISTINCT_RMA_TYPES, _ibput, __VA_ARGS__)
#define shmem_ibget(...) ISOMER_SHMEM_CTX_GENERIC(DISTINCT_RMA_TYPES, _ibget, __VA_ARGS__)

#define shmem_atomic_fetch(...) \
  ISOMER_SHMEM_CTX_GENERIC(DISTINCT_EXTENDED_AMO_TYPES, _atomic_fetch, __VA_ARGS__)
#define shmem_atomic_fetch_nbi(...) \
  ISOMER_SHMEM_CTX_GENERIC(DISTINCT_EXTENDED_AMO_TYPES, _atomic_fetch_nbi, __VA_ARGS__)
#define shmem_atomic_set(...) \
  ISOMER_SHMEM_CTX_GENERIC(DISTINCT_EXTENDED_AMO_TYPES, _atomic_set, __VA_ARGS__)
#define shmem_atomic_swap(...) \
  ISOMER_SHMEM_CTX_GENERIC(DISTINCT_EXTENDED_AMO_TYPES, _atomic_swap, __VA_ARGS__)
#define shmem_atomic_swap_nbi(...) \
  ISOMER_SHMEM_CTX_GENERIC(DISTINCT_EXTENDED_AMO_TYPES, _atomic_swap_nbi, __VA_ARGS__)

#define shmem_atomic_compare_swap(...) \
  ISOMER_SHMEM_CTX_GENERIC(DISTINCT_AMO_TYPES, _atomic_compare_swap, __VA_ARGS__)
#define shmem_atomic_compare_swap_nbi(...) \
  ISOMER_SHMEM_CTX_GENERIC(DISTINCT_AMO_TYPES, _atomic_compare_swap_nbi, __VA_ARGS__)
#define shmem_atomic_inc(...) ISOMER_SHMEM_CTX_GENERIC(DISTINCT_AMO_TYPES, _atomic_inc, __VA_ARGS__)
#define shmem_atomic_fetch_inc(...) \
  ISOMER_SHMEM_CTX_GENERIC(DISTINCT_AMO_TYPES, _atomic_fetch_inc, __VA_ARGS__)
#define shmem_atomic_fetch_inc_nbi(...) \
  ISOMER_SHMEM_CTX_GENERIC(DISTINCT_AMO_TYPES, _atomic_fetch_inc_nbi, __VA_ARGS__)
#define shmem_atomic_add(...) ISOMER_SHMEM_CTX_GENERIC(DISTINCT_AMO_TYPES, _atomic_add, __VA_ARGS__)
#define shmem_atomic_fetch_add(...) \
  ISOMER_SHMEM_CTX_GENERIC(DISTINCT_AMO_TYPES, _atomic_fetch_add, __VA_ARGS__)
#define shmem_atomic_fetch_add_nbi(...) \
  ISOMER_SHMEM_CTX_GENERIC(DISTINCT_AMO_TYPES, _atomic_fetch_add_nbi, __VA_ARGS__)

#define shmem_atomic_and(...) \
  ISOMER_SHMEM_CTX_GENERIC(DISTINCT_BITWISE_AMO_TYPES, _atomic_and, __VA_ARGS__)
#define shmem_atomic_fetch_and(...) \
  ISOMER_SHMEM_CTX_GENERIC(DISTINCT_BITWISE_AMO_TYPES, _atomic_fetch_and, __VA_ARGS__)
#define shmem_atomic_fetch_and_nbi(...) \
  ISOMER_SHMEM_CTX_GENERIC(DISTINCT_BITWISE_AMO_TYPES, _atomic_fetch_and_nbi, __VA_ARGS__)
#define shmem_atomic_or(...) \
  ISOMER_SHMEM_CTX_GENERIC(DISTINCT_BITWISE_AMO_TYPES, _atomic_or, __VA_ARGS__)
#define shmem_atomic_fetch_or(...) \
  ISOMER_SHMEM_CTX_GENERIC(DISTINCT_BITWISE_AMO_TYPES, _atomic_fetch_or, __VA_ARGS__)
#define shmem_atomic_fetch_or_nbi(...) \
  ISOMER_SHMEM_CTX_GENERIC(DISTINCT_BITWISE_AMO_TYPES, _atomic_fetch_or_nbi, __VA_ARGS__)
#define shmem_atomic_xor(...) \
  ISOMER_SHMEM_CTX_GENERIC(DISTINCT_BITWISE_AMO_TYPES, _atomic_xor, __VA_ARGS__)
#define shmem_atomic_fetch_xor(...) \
  ISOMER_SHMEM_CTX_GENERIC(DISTINCT_BITWISE_AMO_TYPES, _atomic_fetch_xor, __VA_ARGS__)
#define shmem_atomic_fetch_xor_nbi(...) \
  ISOMER_SHMEM_CTX_GENERIC(DISTINCT_BITWISE_AMO_TYPES, _atomic_fetch_xor_nbi, __VA_ARGS__)

#define shmem_wait_until(...) ISOMER_SHMEM_GENERIC(DISTINCT_WAIT_TYPES, _wait_until, __VA_ARGS__)
#define shmem_test(...) ISOMER_SHMEM_GENERIC(DISTINCT_WAIT_TYPES, _test, __VA_ARGS__)

#define shmem_wait_until_all(...) \
  ISOMER_SHMEM_GENERIC(DISTINCT_WAIT_TYPES, _wait_until_all, __VA_ARGS__)
#define shmem_wait_until_any(...) \
  ISOMER_SHMEM_GENERIC(DISTINCT_WAIT_TYPES, _wait_until_any, __VA_ARGS__)
#define shmem_wait_until_some(...) \
  ISOMER_SHMEM_GENERIC(DISTINCT_WAIT_TYPES, _wait_until_some, __VA_ARGS__)
#define shmem_wait_until_all_vector(...) \
  ISOMER_SHMEM_GENERIC(DISTINCT_WAIT_TYPES, _wait_until_all_vector, __VA_ARGS__)
#define shmem_wait_until_any_vector(...) \
  ISOMER_SHMEM_GENERIC(DISTINCT_WAIT_TYPES, _wait_until_any_vector, __VA_ARGS__)
#define shmem_wait_until_some_vector(...) \
  ISOMER_SHMEM_GENERIC(DISTINCT_WAIT_TYPES, _wait_until_some_vector, __VA_ARGS__)
#define shmem_test_all(...) ISOMER_SHMEM_GENERIC(DISTINCT_WAIT_TYPES, _test_all, __VA_ARGS__)
#define shmem_test_any(...) ISOMER_SHMEM_GENERIC(DISTINCT_WAIT_TYPES, _test_any, __VA_ARGS__)
#define shmem_test_some(...) ISOMER_SHMEM_GENERIC(DISTINCT_WAIT_TYPES, _test_some, __VA_ARGS__)
#define shmem_test_all_vector(...) \
  ISOMER_SHMEM_GENERIC(DISTINCT_WAIT_TYPES, _test_all_vector, __VA_ARGS__)
#define shmem_test_any_vector(...) \
  ISOMER_SHMEM_GENERIC(DISTINCT_WAIT_TYPES, _test_any_vector, __VA_ARGS__)
#define shmem_test_some_vector(...) \
  ISOMER_SHMEM_GENERIC(DISTINCT_WAIT_TYPES, _test_some_vector, __VA_ARGS__)

#define shmem_broadcast(...) ISOMER_SHMEM_TEAM_GENERIC(DISTINCT_RMA_TYPES, _broadcast, __VA_ARGS__)
#define shmem_collect(...) ISOMER_SHMEM_TEAM_GENERIC(DISTINCT_RMA_TYPES, _collect, __VA_ARGS__)
#define shmem_fcollect(...) ISOMER_SHMEM_TEAM_GENERIC(DISTINCT_RMA_TYPES, _fcollect, __VA_ARGS__)
#define shmem_alltoall(...) ISOMER_SHMEM_TEAM_GENERIC(DISTINCT_RMA_TYPES, _alltoall, __VA_ARGS__)
#define shmem_alltoalls(...) ISOMER_SHMEM_TEAM_GENERIC(DISTINCT_RMA_TYPES, _alltoalls, __VA_ARGS__)
#define shmem_max_reduce(...) \
  ISOMER_SHMEM_TEAM_GENERIC(DISTINCT_RMA_TYPES, _max_reduce, __VA_ARGS__)
#define shmem_min_reduce(...) \
  ISOMER_SHMEM_TEAM_GENERIC(DISTINCT_RMA_TYPES, _min_reduce, __VA_ARGS__)

#define shmem_and_reduce(...) \
  ISOMER_SHMEM_TEAM_GENERIC(DISTINCT_BITWISE_REDUCE_TYPES, _and_reduce, __VA_ARGS__)
#define shmem_or_reduce(...) \
  ISOMER_SHMEM_TEAM_GENERIC(DISTINCT_BITWISE_REDUCE_TYPES, _or_reduce, __VA_ARGS__)
#define shmem_xor_reduce(...) \
  ISOMER_SHMEM_TEAM_GENERIC(DISTINCT_BITWISE_REDUCE_TYPES, _xor_reduce, __VA_ARGS__)

#define shmem_sum_reduce(...) \
  ISOMER_SHMEM_TEAM_GENERIC(DISTINCT_SUM_TYPES, _sum_reduce, __VA_ARGS__)
#define shmem_prod_reduce(...) \
  ISOMER_SHMEM_TEAM_GENERIC(DISTINCT_SUM_TYPES, _prod_reduce, __VA_ARGS__)
#define shmem_sum_inscan(...) \
  ISOMER_SHMEM_TEAM_GENERIC(DISTINCT_SUM_TYPES, _sum_inscan, __VA_ARGS__)
#define shmem_sum_exscan(...) \
  ISOMER_SHMEM_TEAM_GENERIC(DISTINCT_SUM_TYPES, _sum_exscan, __VA_ARGS__)

/* Deprecated names. */
#define shmem_fetch(...) shmem_atomic_fetch(__VA_ARGS__)
#define shmem_set(...) shmem_atomic_set(__VA_ARGS__)
#define shmem_swap(...) shmem_atomic_swap(__VA_ARGS__)
#define shmem_cswap(...) shmem_atomic_compare_swap(__VA_ARGS__)
#define shmem_inc(...) shmem_atomic_inc(__VA_ARGS__)
#define shmem_finc(...) shmem_atomic_fetch_inc(__VA_ARGS__)
#define shmem_add(...) shmem_atomic_add(__VA_ARGS__)
#define shmem_fadd(...) shmem_atomic_fetch_add(__VA_ARGS__)

#define shmem_signal_set(...) \
  ISOMER_SHMEM_IF_CTX(shmem_ctx_signal_set, shmem_signal_set, __VA_ARGS__)(__VA_ARGS__)
#define shmem_signal_add(...) \
  ISOMER_SHMEM_IF_CTX(shmem_ctx_signal_add, shmem_signal_add, __VA_ARGS__)(__VA_ARGS__)
#define shmem_sync(...) \
  _Generic(ISOMER_SHMEM_FIRST(__VA_ARGS__, 0), \
           shmem_team_t: shmem_team_sync, default: shmem_sync)(__VA_ARGS__)
/* clang-format on */

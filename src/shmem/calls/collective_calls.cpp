// Collectives over teams and over active sets.
#include <complex>

#include "shmem/active_set.hpp"
#include "shmem/calls/define.hpp"
#include "shmem/collective.hpp"
#include "shmem/team.hpp"

namespace isomer::shmem {
namespace {

using layout::Operation;

/// The kernels know C's complex numbers by the C++ types of the same layout.
template <class T>
struct KernelType {
  using Type = T;
};
template <>
struct KernelType<float _Complex> {
  using Type = std::complex<float>;
};
template <>
struct KernelType<double _Complex> {
  using Type = std::complex<double>;
};

template <class T, Operation Op>
layout::Reduction reduction_of() {
  return layout::reduction_for<typename KernelType<T>::Type>(Op);
}

std::size_t reduction_count(int nreduce) {
  if (nreduce < 0) fail("nreduce {} is negative", nreduce);
  return static_cast<std::size_t>(nreduce);
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.

/// Whatever goes wrong in a team's collective ends the job, so it always returns 0.
#define DEFINE_ON_TEAM(name, parameters, ...) \
  ISOMER_SHMEM_DEFINE(int, shmem##name, parameters, (__VA_ARGS__, 0))

/// shmem<N>_broadcast<SIZE> and its kin. Either N or SIZE is empty.
#define DEFINE_TEAM_COLLECTIVES(T, N, SIZE, element)                                               \
  DEFINE_ON_TEAM(                                                                                  \
      N##_broadcast##SIZE,                                                                         \
      (shmem_team_t team, T * dest, const T* source, size_t nelems, int PE_root),                  \
      broadcast(group_of(team), {dest, source, nelems, element}, PE_root, RootDest::filled))       \
  DEFINE_ON_TEAM(                                                                                  \
      N##_alltoalls##SIZE,                                                                         \
      (shmem_team_t team, T * dest, const T* source, ptrdiff_t dst, ptrdiff_t sst, size_t nelems), \
      alltoalls(group_of(team), {dest, source, nelems, element}, dst, sst))                        \
  DEFINE_ON_ARRAYS(T, N##_alltoall##SIZE, element, alltoall)                                       \
  DEFINE_ON_ARRAYS(T, N##_collect##SIZE, element, collect)                                         \
  DEFINE_ON_ARRAYS(T, N##_fcollect##SIZE, element, fcollect)

#define DEFINE_ON_ARRAYS(T, name, element, collective, ...)                \
  DEFINE_ON_TEAM(                                                          \
      name, (shmem_team_t team, T * dest, const T* source, size_t nelems), \
      collective(group_of(team), {dest, source, nelems, element} __VA_OPT__(, ) __VA_ARGS__))

#define DEFINE_TYPED_COLLECTIVES(T, N, unused) DEFINE_TEAM_COLLECTIVES(T, N, , sizeof(T))

#define DEFINE_REDUCE(T, name, Op) \
  DEFINE_ON_ARRAYS(T, name##_reduce, sizeof(T), reduce, reduction_of<T, Op>())

#define DEFINE_SCAN(T, name, kind) \
  DEFINE_ON_ARRAYS(T, name, sizeof(T), scan, reduction_of<T, Operation::sum>(), kind)

#define DEFINE_SCANS(T, N, unused)                             \
  DEFINE_SCAN(T, N##_sum_inscan, collectives::Scan::inclusive) \
  DEFINE_SCAN(T, N##_sum_exscan, collectives::Scan::exclusive)

#define SET_PARAMETERS int PE_start, int logPE_stride, int PE_size
#define SET_GROUP group_of({PE_start, logPE_stride, PE_size, pSync})

#define DEFINE_SET_COLLECTIVES(SIZE, element)                                                    \
  ISOMER_SHMEM_DEFINE(                                                                           \
      void, shmem_broadcast##SIZE,                                                               \
      (void* dest, const void* source, size_t nelems, int PE_root, SET_PARAMETERS, long* pSync), \
      broadcast(SET_GROUP, {dest, source, nelems, element}, PE_root, RootDest::untouched))       \
  ISOMER_SHMEM_DEFINE(void, shmem_alltoalls##SIZE,                                               \
                      (void* dest, const void* source, ptrdiff_t dst, ptrdiff_t sst,             \
                       size_t nelems, SET_PARAMETERS, long* pSync),                              \
                      alltoalls(SET_GROUP, {dest, source, nelems, element}, dst, sst))           \
  DEFINE_ON_SET(alltoall, SIZE, element)                                                         \
  DEFINE_ON_SET(collect, SIZE, element)                                                          \
  DEFINE_ON_SET(fcollect, SIZE, element)

#define DEFINE_ON_SET(collective, SIZE, element)                                    \
  ISOMER_SHMEM_DEFINE(                                                              \
      void, shmem_##collective##SIZE,                                               \
      (void* dest, const void* source, size_t nelems, SET_PARAMETERS, long* pSync), \
      collective(SET_GROUP, {dest, source, nelems, element}))

#define DEFINE_TO_ALL(T, name, Op)                                                        \
  ISOMER_SHMEM_DEFINE(                                                                    \
      void, shmem##name##_to_all,                                                         \
      (T * dest, const T* source, int nreduce, SET_PARAMETERS, T* /*pWrk*/, long* pSync), \
      reduce(SET_GROUP, {dest, source, reduction_count(nreduce), sizeof(T)},              \
             reduction_of<T, Op>()))

/// DEFINE is DEFINE_REDUCE or DEFINE_TO_ALL.
#define DEFINE_BITWISE(T, N, DEFINE)     \
  DEFINE(T, N##_and, Operation::bit_and) \
  DEFINE(T, N##_or, Operation::bit_or)   \
  DEFINE(T, N##_xor, Operation::bit_xor)

#define DEFINE_EXTREMA(T, N, DEFINE)     \
  DEFINE(T, N##_max, Operation::maximum) \
  DEFINE(T, N##_min, Operation::minimum)

#define DEFINE_SUMS(T, N, DEFINE)    \
  DEFINE(T, N##_sum, Operation::sum) \
  DEFINE(T, N##_prod, Operation::product)

// NOLINTEND(bugprone-macro-parentheses)

ISOMER_SHMEM_DEFINE(void, shmem_barrier_all, (), barrier_among(world_group()))
ISOMER_SHMEM_DEFINE(void, shmem_sync_all, (), sync_among(world_group()))
DEFINE_ON_TEAM(_team_sync, (shmem_team_t team), sync_among(group_of(team)))
DEFINE_TEAM_COLLECTIVES(void, , mem, 1)
ISOMER_SHMEM_RMA_TYPES(DEFINE_TYPED_COLLECTIVES, )
ISOMER_SHMEM_BITWISE_REDUCE_TYPES(DEFINE_BITWISE, DEFINE_REDUCE)
ISOMER_SHMEM_RMA_TYPES(DEFINE_EXTREMA, DEFINE_REDUCE)
ISOMER_SHMEM_SUM_TYPES(DEFINE_SUMS, DEFINE_REDUCE)
ISOMER_SHMEM_SUM_TYPES(DEFINE_SCANS, )

ISOMER_SHMEM_DEFINE(void, shmem_barrier, (SET_PARAMETERS, long* pSync), barrier_among(SET_GROUP))
ISOMER_SHMEM_DEFINE(void, shmem_sync, (SET_PARAMETERS, long* pSync), sync_among(SET_GROUP))
DEFINE_SET_COLLECTIVES(32, 4)
DEFINE_SET_COLLECTIVES(64, 8)
ISOMER_SHMEM_OLD_INTEGER_TYPES(DEFINE_BITWISE, DEFINE_TO_ALL)
ISOMER_SHMEM_OLD_REAL_TYPES(DEFINE_EXTREMA, DEFINE_TO_ALL)
ISOMER_SHMEM_OLD_SUM_TYPES(DEFINE_SUMS, DEFINE_TO_ALL)

}  // namespace isomer::shmem

/* The complex reductions for std::complex, which is laid out as C's _Complex is.
 *
 * <complex> is not included, as it would add the names of <math.h> and more to every program. The
 * templates know the class by its imag() instead. */
#pragma once

/* _Complex is an extension in C++, and must not trouble -pedantic. */
#pragma GCC system_header

#include "collectives.h"
#include "deprecated.h"

/* clang-format off */
extern "C++" {

/* `type` exists whenever the first argument compiles. */
template <size_t, class isomer_type>
struct isomer_shmem_if_valid {
  typedef isomer_type type;
};
#define ISOMER_SHMEM_IF_COMPLEX(Real, T) \
  typename isomer_shmem_if_valid<sizeof(isomer_complex<Real>().imag()), T >::type

/* Always inlined, so that a report of a call names the program's own function. */
#define ISOMER_SHMEM_COMPLEX_TEMPLATE \
  template <template <class> class isomer_complex> \
  __attribute__((__always_inline__, __artificial__)) inline

#define ISOMER_SHMEM_COMPLEX_SUM(Real, name, typed) \
  ISOMER_SHMEM_COMPLEX_TEMPLATE ISOMER_SHMEM_IF_COMPLEX(Real, int) name(shmem_team_t team, \
      isomer_complex<Real>* dest, const isomer_complex<Real>* source, size_t nelems) { \
    return typed(team, reinterpret_cast<Real _Complex*>(dest), \
        reinterpret_cast<const Real _Complex*>(source), nelems); \
  }

#define ISOMER_SHMEM_OLD_COMPLEX_SUM(Real, typed) \
  ISOMER_SHMEM_COMPLEX_TEMPLATE void typed(isomer_complex<Real>* dest, \
      const isomer_complex<Real>* source, int nreduce, int PE_start, int logPE_stride, \
      int PE_size, ISOMER_SHMEM_IF_COMPLEX(Real, isomer_complex<Real>)* pWrk, long* pSync) { \
    typed(reinterpret_cast<Real _Complex*>(dest), reinterpret_cast<const Real _Complex*>(source), \
        nreduce, PE_start, logPE_stride, PE_size, reinterpret_cast<Real _Complex*>(pWrk), pSync); \
  }

/* The generic name, the typed one and its twin for profilers. */
#define ISOMER_SHMEM_COMPLEX_NAMES(Real, N, name) \
  ISOMER_SHMEM_COMPLEX_SUM(Real, shmem##name, shmem##N##name) \
  ISOMER_SHMEM_COMPLEX_SUM(Real, shmem##N##name, shmem##N##name) \
  ISOMER_SHMEM_COMPLEX_SUM(Real, pshmem##N##name, pshmem##N##name)
#define ISOMER_SHMEM_OLD_COMPLEX_NAMES(Real, N, name) \
  ISOMER_SHMEM_OLD_COMPLEX_SUM(Real, shmem##N##name) \
  ISOMER_SHMEM_OLD_COMPLEX_SUM(Real, pshmem##N##name)

#define ISOMER_SHMEM_COMPLEX_SUMS(Real, N) \
  ISOMER_SHMEM_COMPLEX_NAMES(Real, N, _sum_reduce) \
  ISOMER_SHMEM_COMPLEX_NAMES(Real, N, _prod_reduce) \
  ISOMER_SHMEM_COMPLEX_NAMES(Real, N, _sum_inscan) \
  ISOMER_SHMEM_COMPLEX_NAMES(Real, N, _sum_exscan) \
  ISOMER_SHMEM_OLD_COMPLEX_NAMES(Real, N, _sum_to_all) \
  ISOMER_SHMEM_OLD_COMPLEX_NAMES(Real, N, _prod_to_all)
ISOMER_SHMEM_COMPLEX_SUMS(float, _complexf)
ISOMER_SHMEM_COMPLEX_SUMS(double, _complexd)

}
/* clang-format on */

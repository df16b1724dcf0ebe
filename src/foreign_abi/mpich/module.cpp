// The Fortran procedures that only MPICH has, such as == and /= for the handle types of `use mpi`.

// NOLINTBEGIN(readability-identifier-naming)
#define ISOMER_MPICH_COMPARISONS(kind)                                                \
  extern "C" int __mpi_constants_MOD_##kind##eq(const int* left, const int* right) {  \
    return *left == *right ? 1 : 0;                                                   \
  }                                                                                   \
  extern "C" int __mpi_constants_MOD_##kind##neq(const int* left, const int* right) { \
    return *left != *right ? 1 : 0;                                                   \
  }

ISOMER_MPICH_COMPARISONS(comm)
ISOMER_MPICH_COMPARISONS(datatype)
ISOMER_MPICH_COMPARISONS(errhandler)
ISOMER_MPICH_COMPARISONS(file)
ISOMER_MPICH_COMPARISONS(group)
ISOMER_MPICH_COMPARISONS(info)
ISOMER_MPICH_COMPARISONS(message)
ISOMER_MPICH_COMPARISONS(op)
ISOMER_MPICH_COMPARISONS(request)
ISOMER_MPICH_COMPARISONS(session)
ISOMER_MPICH_COMPARISONS(win)

extern "C" void mpix_gpu_query_support_(const int* /*kind*/, int* is_supported, int* ierror) {
  *is_supported = *ierror = 0;
}

/// With this, C code has MPICH find the common blocks. Here the dynamic linker has found them.
extern "C" void mpirinitf_() {}
// NOLINTEND(readability-identifier-naming)

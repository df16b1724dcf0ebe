// The common blocks of Isomer's own mpif.h and modules.
#include "translation/standard_dialect.hpp"

// Not zero, or a linker would give each library that names a block a copy of its own. They are as
// aligned as gfortran would make them for any processor.
alignas(64) int isomer_mpi_buffer_[3] = {1};
alignas(64) int isomer_mpi_weight_[2] = {1};
alignas(64) int isomer_mpi_spawn_code_ = 1;
alignas(64) char isomer_mpi_argv_ = ' ';
alignas(64) char isomer_mpi_argvs_ = ' ';

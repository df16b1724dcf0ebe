// What MPI_Init and every session share. MPI runs while any of them has entered and not left.
#pragma once

#include <functional>

#include "rma/runtime.hpp"

namespace isomer::mpi {

/// `level` is one of the MPI_THREAD_ levels. Any thread may call these two.
void enter_mpi(int level, rma::Start start);

/// It first calls `finish`, and tells it whether MPI is about to stop in this process.
void leave_mpi(const std::function<void(bool is_last)>& finish);

}  // namespace isomer::mpi

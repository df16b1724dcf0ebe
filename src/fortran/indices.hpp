// Positions in an array of requests, which Fortran counts from 1.
#pragma once

#include <mpi.h>

namespace isomer::fortran {

// NOLINTBEGIN(google-explicit-constructor)

class Index {
 public:
  explicit Index(int* index) noexcept : index_(index) { *index = MPI_UNDEFINED; }
  Index(const Index&) = delete;
  ~Index() {
    if (*index_ != MPI_UNDEFINED) ++*index_;
  }

  operator int*() const noexcept { return index_; }

 private:
  int* index_;
};

/// The same call sets `count`.
class Indices {
 public:
  Indices(int* indices, int* count) noexcept : indices_(indices), count_(count) {
    *count = MPI_UNDEFINED;
  }
  Indices(const Indices&) = delete;
  ~Indices() {
    for (int at = 0; at < *count_; ++at) ++indices_[at];
  }

  operator int*() const noexcept { return indices_; }

 private:
  int* indices_;
  const int* count_;
};

// NOLINTEND(google-explicit-constructor)

}  // namespace isomer::fortran

// The copy of an array whose elements need translating, and the lengths that no argument gives.
#pragma once

#include <mpi.h>

#include <algorithm>

#include "mpi/abi/faces.hpp"
#include "util/small_array.hpp"

namespace isomer::translation {

/// A temporary argument of a call. A null array or a negative count is left for the call to report.
template <class Element>
class ArrayCopy {
 public:
  operator Element*() const noexcept {  // NOLINT(google-explicit-constructor)
    return is_null_ ? nullptr : elements_.data();
  }

 protected:
  ArrayCopy(const void* theirs, MPI_Count count)
      : elements_(theirs != nullptr ? std::max<MPI_Count>(count, 0) : 0),
        is_null_(theirs == nullptr) {}

  std::span<Element> all() const noexcept { return elements_.span(); }

 private:
  SmallArray<Element, 256> elements_;  // a send and a receive for each of a node's 128 ranks
  bool is_null_;
};

inline int peers(MPI_Comm comm) noexcept { return mpi::faces::blocks_among_all(comm).received; }

inline int sent_blocks(const void* buffer, MPI_Comm comm) noexcept {
  return buffer == MPI_IN_PLACE ? 0 : peers(comm);
}

inline int indegree(MPI_Comm comm) noexcept {
  return mpi::faces::blocks_among_neighbours(comm).received;
}

inline int outdegree(MPI_Comm comm) noexcept {
  return mpi::faces::blocks_among_neighbours(comm).sent;
}

/// Elsewhere than at the root, the count and its arrays may hold anything.
inline int at_root(int count, int root, MPI_Comm comm) noexcept {
  return mpi::faces::is_own_rank(comm, root) ? count : 0;
}

/// For a length that the call also writes.
inline int room_in(const int* length) noexcept { return length != nullptr ? *length : 0; }

}  // namespace isomer::translation

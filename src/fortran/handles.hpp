// Handles between Fortran's integers and C. Each class is a temporary argument of a C call, and
// converts that call's result as it is destroyed.
#pragma once

#include <mpi.h>

#include <algorithm>

#include "fortran/sentinels.hpp"
#include "mpi/abi/faces.hpp"
#include "mpi/calls/handle_number.hpp"
#include "util/small_array.hpp"

namespace isomer::fortran {

/// What the _fromint calls do, without a call: that would make every procedure save its arguments.
template <class Handle>
[[gnu::always_inline]] inline Handle handle(int number) noexcept {
  return static_cast<Handle>(mpi::number_table.handle_with(number));
}

inline int number_of(MPI_Comm comm) { return PMPI_Comm_toint(comm); }
inline int number_of(MPI_Datatype type) { return PMPI_Type_toint(type); }
inline int number_of(MPI_Errhandler handler) { return PMPI_Errhandler_toint(handler); }
inline int number_of(MPI_File file) { return PMPI_File_toint(file); }
inline int number_of(MPI_Group group) { return PMPI_Group_toint(group); }
inline int number_of(MPI_Info info) { return PMPI_Info_toint(info); }
inline int number_of(MPI_Message message) { return PMPI_Message_toint(message); }
inline int number_of(MPI_Op op) { return PMPI_Op_toint(op); }
inline int number_of(MPI_Request request) { return PMPI_Request_toint(request); }
inline int number_of(MPI_Session session) { return PMPI_Session_toint(session); }
inline int number_of(MPI_Win win) { return PMPI_Win_toint(win); }

// NOLINTBEGIN(google-explicit-constructor)

/// If the call gives none, the program's variable keeps its value.
template <class Handle>
class NewHandle {
 public:
  explicit NewHandle(int* number) noexcept : number_(number) {}
  NewHandle(const NewHandle&) = delete;
  ~NewHandle() {
    if (handle_ != nullptr) *number_ = number_of(handle_);
  }

  operator Handle*() noexcept { return &handle_; }

 private:
  int* number_;
  Handle handle_ = nullptr;
};

template <class Handle>
class ChangedHandle {
 public:
  explicit ChangedHandle(int* number) noexcept
      : number_(number), before_(handle<Handle>(*number)), handle_(before_) {}
  ChangedHandle(const ChangedHandle&) = delete;
  ~ChangedHandle() {
    if (handle_ != before_) *number_ = number_of(handle_);
  }

  operator Handle*() noexcept { return &handle_; }

 private:
  int* number_;
  Handle before_;
  Handle handle_;
};

/// A negative count is left for the call to report.
template <class Handle>
class Handles {
 public:
  Handles(const int* numbers, MPI_Count count) : Handles(count) {
    for (Handle& each : handles_.span()) each = handle<Handle>(*numbers++);
  }

  operator Handle*() const noexcept { return handles_.data(); }

 protected:
  explicit Handles(MPI_Count count) : handles_(std::max<MPI_Count>(count, 0)) {}

  std::span<Handle> all() const noexcept { return handles_.span(); }

 private:
  SmallArray<Handle, 64> handles_;
};

template <class Handle>
class NewHandles : public Handles<Handle> {
 public:
  NewHandles(int* numbers, MPI_Count count) : Handles<Handle>(count), numbers_(numbers) {
    std::ranges::fill(this->all(), nullptr);
  }
  ~NewHandles() {
    for (int* number = numbers_; const Handle each : this->all()) {
      if (each != nullptr) *number = number_of(each);
      ++number;
    }
  }

 private:
  int* numbers_;
};

/// Only requests come in such arrays, and a call can only make them null.
template <class Handle>
class ChangedHandles : public Handles<Handle> {
 public:
  ChangedHandles(int* numbers, int count) : Handles<Handle>(numbers, count), numbers_(numbers) {}
  ~ChangedHandles() {
    for (int* number = numbers_; const Handle each : this->all()) {
      if (each == MPI_REQUEST_NULL) *number = static_cast<int>(address_of(each));
      ++number;
    }
  }

 private:
  int* numbers_;
};

// NOLINTEND(google-explicit-constructor)

// The lengths of arrays of datatypes that no argument gives.

inline int peers(const int* comm) noexcept {
  return mpi::faces::blocks_among_all(handle<MPI_Comm>(*comm)).received;
}

template <class Buffer>
int sent_blocks(Buffer* buffer, const int* comm) noexcept {
  return c_buffer(buffer) == MPI_IN_PLACE ? 0 : peers(comm);
}

inline int indegree(const int* comm) noexcept {
  return mpi::faces::blocks_among_neighbours(handle<MPI_Comm>(*comm)).received;
}

inline int outdegree(const int* comm) noexcept {
  return mpi::faces::blocks_among_neighbours(handle<MPI_Comm>(*comm)).sent;
}

}  // namespace isomer::fortran

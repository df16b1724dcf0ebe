// Handles that a call writes, and arrays of handles. `Their` is an integer or, in the C of some
// dialects, a pointer. Each class is a temporary argument of a call, and translates that call's
// result as it is destroyed.
#pragma once

#include <type_traits>

#include "translation/arrays.hpp"
#include "translation/dialect.hpp"

namespace isomer::translation {

inline int own_number(MPI_Comm comm) { return PMPI_Comm_toint(comm); }
inline int own_number(MPI_Datatype type) { return PMPI_Type_toint(type); }
inline int own_number(MPI_Errhandler handler) { return PMPI_Errhandler_toint(handler); }
inline int own_number(MPI_File file) { return PMPI_File_toint(file); }
inline int own_number(MPI_Group group) { return PMPI_Group_toint(group); }
inline int own_number(MPI_Info info) { return PMPI_Info_toint(info); }
inline int own_number(MPI_Message message) { return PMPI_Message_toint(message); }
inline int own_number(MPI_Op op) { return PMPI_Op_toint(op); }
inline int own_number(MPI_Request request) { return PMPI_Request_toint(request); }
inline int own_number(MPI_Session session) { return PMPI_Session_toint(session); }
inline int own_number(MPI_Win win) { return PMPI_Win_toint(win); }

/// As the program knows it.
template <class Handle>
[[gnu::always_inline]] inline int number_of(Handle handle) {
  const int number = own_number(handle);
  return number >= mpi::HandleNumber::first ? number : their_number(number);
}

template <class Their, class Handle>
[[gnu::always_inline]] inline Their their_handle(Handle handle) {
  if constexpr (std::is_pointer_v<Their>) {
    return address_of(handle) >= mpi::HandleNumber::first ? handle : their_pointer(handle);
  } else {
    return number_of(handle);
  }
}

/// A call can change a request's handle only to this. The compiler works it out.
template <class Their, class Request>
[[gnu::always_inline, gnu::flatten]] inline Their their_null(Request null) noexcept {
  if constexpr (std::is_pointer_v<Their>) {
    return their_pointer(null);
  } else {
    return their_number(static_cast<int>(address_of(null)));
  }
}

// NOLINTBEGIN(google-explicit-constructor)

/// If the call gives none, the program's variable keeps its value.
template <class Handle, class Their>
class NewHandle {
 public:
  explicit NewHandle(Their* place) noexcept : place_(place) {}
  NewHandle(const NewHandle&) = delete;
  [[gnu::always_inline]] ~NewHandle() {
    if (handle_ != nullptr) *place_ = their_handle<Their>(handle_);
  }

  operator Handle*() noexcept { return may_pass_null && place_ == nullptr ? nullptr : &handle_; }

 private:
  Their* place_;
  Handle handle_ = nullptr;
};

template <class Handle, class Their>
class ChangedHandle {
 public:
  [[gnu::always_inline]] explicit ChangedHandle(Their* place) noexcept
      : place_(place), before_(is_null() ? nullptr : handle<Handle>(*place)), handle_(before_) {}
  ChangedHandle(const ChangedHandle&) = delete;
  [[gnu::always_inline]] ~ChangedHandle() {
    if constexpr (std::is_same_v<Handle, MPI_Request>) {
      if (handle_ == MPI_REQUEST_NULL) *place_ = their_null<Their>(MPI_REQUEST_NULL);
    } else if (handle_ != before_) {
      *place_ = their_handle<Their>(handle_);
    }
  }

  operator Handle*() noexcept { return is_null() ? nullptr : &handle_; }

 private:
  bool is_null() const noexcept { return may_pass_null && place_ == nullptr; }

  Their* place_;
  Handle before_;
  Handle handle_;
};

// NOLINTEND(google-explicit-constructor)

template <class Handle>
class Handles : public ArrayCopy<Handle> {
 public:
  template <class Their>
  Handles(const Their* theirs, MPI_Count count) : ArrayCopy<Handle>(theirs, count) {
    for (Handle& each : this->all()) each = handle<Handle>(*theirs++);
  }
};

template <class Handle, class Their>
class NewHandles : public ArrayCopy<Handle> {
 public:
  NewHandles(Their* theirs, MPI_Count count) : ArrayCopy<Handle>(theirs, count), theirs_(theirs) {
    std::ranges::fill(this->all(), nullptr);
  }
  ~NewHandles() {
    for (Their* place = theirs_; const Handle each : this->all()) {
      if (each != nullptr) *place = their_handle<Their>(each);
      ++place;
    }
  }

 private:
  Their* theirs_;
};

/// Only requests come in such arrays.
template <class Handle, class Their>
class ChangedHandles : public Handles<Handle> {
 public:
  ChangedHandles(Their* theirs, int count) : Handles<Handle>(theirs, count), theirs_(theirs) {}
  ~ChangedHandles() {
    for (Their* place = theirs_; const Handle each : this->all()) {
      if (each == MPI_REQUEST_NULL) *place = their_null<Their>(MPI_REQUEST_NULL);
      ++place;
    }
  }

 private:
  Their* theirs_;
};

// These infer `Their`.

template <class Handle, class Their>
[[gnu::always_inline]] inline auto new_handle(Their* place) noexcept {
  return NewHandle<Handle, Their>(place);
}

template <class Handle, class Their>
[[gnu::always_inline]] inline auto changed_handle(Their* place) noexcept {
  return ChangedHandle<Handle, Their>(place);
}

template <class Handle, class Their>
auto new_handles(Their* theirs, MPI_Count count) {
  return NewHandles<Handle, Their>(theirs, count);
}

template <class Handle, class Their>
auto changed_handles(Their* theirs, int count) {
  return ChangedHandles<Handle, Their>(theirs, count);
}

}  // namespace isomer::translation

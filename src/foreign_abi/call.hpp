// How a C call of another MPI's ABI is defined, and the arguments that only C has:
//
//   ISOMER_FOREIGN_CALL(int, MPI_Barrier, (Their<MPI_Comm> comm)) {
//     return their_result(PMPI_Barrier(handle<MPI_Comm>(comm)));
//   }
//
// In the body, PMPI_Barrier is Isomer's own call: see facts.hpp.
#pragma once

#include <array>
#include <string_view>

#include "foreign_abi/dialect.hpp"
#include "mpi/calls/arguments.hpp"
#include "translation/guarded.hpp"
#include "translation/handles.hpp"

/// <mpi.h> has declared these names with other types, so only the assembler gets to see them. The
/// twin without the P is weak, so that a profiling library may replace it.
#define ISOMER_FOREIGN_CALL(Result, name, parameters)                              \
  Result profiled_##name parameters asm("P" #name);                                \
  [[gnu::weak, gnu::alias("P" #name)]] Result public_##name parameters asm(#name); \
  Result profiled_##name parameters

/// Another name for a call of the same file.
#define ISOMER_FOREIGN_ALIAS(name, call)                                              \
  [[gnu::alias("P" #call)]] decltype(profiled_##call) profiled_##name asm("P" #name); \
  [[gnu::weak, gnu::alias("P" #call)]] decltype(profiled_##call) public_##name asm(#name);

namespace isomer::translation {

/// A library that names an extension must load, though Isomer lacks it and the call must fail.
[[gnu::cold]] int refuse_extension(const char* call);

template <class Handle>
[[gnu::always_inline]] inline Their<Handle> in_c(Handle handle) {
  return their_handle<Their<Handle>>(handle);
}

using mpi::required;

template <class Status>
[[gnu::always_inline]] inline Status* unless_ignored(Status* status) noexcept {
  return address_of(status) > their_status_ignore ? status : nullptr;
}

// NOLINTBEGIN(google-explicit-constructor)

/// Where MPI_Buffer_detach leaves its address.
class NewBuffer {
 public:
  explicit NewBuffer(void* place) noexcept : place_(static_cast<void**>(place)) {}
  NewBuffer(const NewBuffer&) = delete;
  ~NewBuffer() {
    if (address_ == this) return;
    *place_ = address_ == MPI_BUFFER_AUTOMATIC ? reinterpret_cast<void*>(their_buffer_automatic)
                                               : address_;
  }

  operator void*() noexcept { return place_ != nullptr ? &address_ : nullptr; }

 private:
  void** place_;
  void* address_ = this;  // until the call writes it
};

/// For a string that may be longer than the other ABI allows. `length` may be null.
template <std::size_t Capacity>
class CutString {
 public:
  CutString(char* first, int room, int* length) noexcept
      : first_(first), room_(room), length_(length) {}
  CutString(const CutString&) = delete;
  ~CutString() {
    if (first_ == nullptr) return;
    const std::string_view text = text_.data();
    const std::size_t kept = text.copy(first_, room_ - 1);
    first_[kept] = '\0';
    if (length_ != nullptr && kept < text.size()) *length_ = static_cast<int>(kept);
  }

  operator char*() noexcept { return first_ != nullptr ? text_.data() : nullptr; }

 private:
  char* first_;
  int room_;
  int* length_;
  std::array<char, Capacity> text_{};
};

// NOLINTEND(google-explicit-constructor)

}  // namespace isomer::translation

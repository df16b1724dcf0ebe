// How a call of the tool information interface is defined, and the conventions that all share.
// These calls need no running MPI, may come from any thread, and return a code of their own
// without calling an error handler.
#pragma once

#include <mpi.h>

#include <algorithm>
#include <exception>
#include <string_view>
#include <type_traits>
#include <vector>

#include "mpi/calls/call.hpp"

/// Defines MPI_T_name and PMPI_T_name. The body reports errors with `refuse`.
#define ISOMER_MPI_T_CALL(name, parameters, ...) \
  ISOMER_MPI_T_ANYTIME(name, parameters, require_initialized(); __VA_ARGS__)

#define ISOMER_MPI_T_ANYTIME(name, parameters, ...) \
  extern "C" int PMPI_T_##name parameters {         \
    try {                                           \
      __VA_ARGS__;                                  \
      return MPI_SUCCESS;                           \
    } catch (const std::exception& error) {         \
      return return_code_of(error);                 \
    }                                               \
  }                                                 \
  ISOMER_MPI_WEAK(MPI_T_##name)

namespace isomer::mpi::tools {

/// Ends the call with one of the MPI_T_ERR_ codes.
[[noreturn]] void refuse(int code);

/// An error from a layer below is that of a bad value, unless memory has run out.
int return_code_of(const std::exception& error) noexcept;

void require_initialized();

/// For a pointer that the call cannot do without.
template <class T>
T* not_null(T* pointer) {
  if (pointer == nullptr) refuse(MPI_T_ERR_INVALID);
  return pointer;
}

/// For an output that the caller may decline with a null pointer.
template <class T>
void give(T* output, std::type_identity_t<T> value) noexcept {
  if (output != nullptr) *output = value;
}

/// The standard's convention: `length` is the buffer's size on entry, and then the size that all of
/// `text` needs, even if it was cut short.
void give_string(std::string_view text, char* buffer, int* length) noexcept;

// Variables, events and categories are rows of lists that never change.

template <class Row>
int count_of(const std::vector<Row>& rows) noexcept {
  return static_cast<int>(rows.size());
}

template <class Row>
const Row& row_at(const std::vector<Row>& rows, int index) {
  if (index < 0 || index >= count_of(rows)) refuse(MPI_T_ERR_INVALID_INDEX);
  return rows[static_cast<std::size_t>(index)];
}

template <class Row>
int index_named(const std::vector<Row>& rows, const char* name) {
  const auto row = std::ranges::find(rows, std::string_view(not_null(name)), &Row::name);
  if (row == rows.end()) refuse(MPI_T_ERR_INVALID_NAME);
  return static_cast<int>(row - rows.begin());
}

}  // namespace isomer::mpi::tools

// The dialect of another MPI: see translation/dialect.hpp. The build chooses which by the folder
// that has its abi.hpp, and the facts.hpp that is generated from bindings/abis/.
#pragma once

#include "facts.hpp"
#include "foreign_abi/statuses.hpp"
#include "mpi/calls/handle_number.hpp"

namespace isomer::translation {

constexpr bool may_pass_null = true;

/// A handle that is not predefined has the same number or address in both ABIs.
template <class Handle>
[[gnu::always_inline]] inline Handle handle(int number) noexcept {
  const auto allocated = [=]() __attribute__((always_inline)) {
    return static_cast<Handle>(mpi::number_table.handle_with(number));
  };
  constexpr int usual_numbers = mpi::NumberTable::chunk_size;
  if constexpr (by_number<Handle>.is_short_and_above(usual_numbers)) {
    if (static_cast<unsigned>(number) < usual_numbers) return allocated();
  }
  return by_number<Handle>.template find<Handle>(number, allocated);
}

template <class Handle>
[[gnu::always_inline]] inline Handle handle(void* pointer) noexcept {
  return by_address<Handle>.template find<Handle>(address_of(pointer), [=] { return pointer; });
}

/// No negative code has a meaning, and with `<=` the compiler need not make its own zero.
[[gnu::always_inline]] inline int their_result(int code) noexcept {
  return code <= MPI_SUCCESS ? code : their_error_code(code);
}

}  // namespace isomer::translation

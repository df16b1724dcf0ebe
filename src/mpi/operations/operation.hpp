// What an MPI_Op stands for.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <functional>
#include <optional>

#include "layout/reduction.hpp"
#include "mpi/calls/object.hpp"

namespace isomer::mpi {

/// Empty for MPI_REPLACE and MPI_NO_OP too, which combine nothing.
[[gnu::always_inline]] inline std::optional<layout::Operation> builtin_of(MPI_Op op) noexcept {
  using enum layout::Operation;
  if (op == MPI_SUM) return sum;
  if (op == MPI_MAX) return maximum;
  if (op == MPI_MIN) return minimum;
  if (op == MPI_PROD) return product;
  if (op == MPI_BAND) return bit_and;
  if (op == MPI_BOR) return bit_or;
  if (op == MPI_BXOR) return bit_xor;
  if (op == MPI_LAND) return logical_and;
  if (op == MPI_LOR) return logical_or;
  if (op == MPI_LXOR) return logical_xor;
  if (op == MPI_MINLOC) return minimum_location;
  if (op == MPI_MAXLOC) return maximum_location;
  return std::nullopt;
}

/// Null unless `op` is predefined.
const char* predefined_name_of(MPI_Op op) noexcept;

class UserOperation final : public Object {
 public:
  using Handle = MPI_Op;
  static constexpr Kind kind = Kind::operation;

  /// The user's function, in whatever language.
  using Function = std::function<void(void* left, void* right, MPI_Count count, MPI_Datatype type)>;

  /// `function` takes no more than `largest_count` elements at once.
  UserOperation(Function function, MPI_Count largest_count, bool commutative) noexcept
      : Object(kind, nullptr),
        function_(std::move(function)),
        largest_count_(largest_count),
        commutative_(commutative) {}

  Handle handle() const noexcept { return static_cast<Handle>(untyped_handle()); }
  bool is_commutative() const noexcept { return commutative_; }

  /// Sets right[i] = left[i] op right[i], for elements of `type` that lie `extent` bytes apart.
  void apply(const void* left, void* right, std::size_t count, MPI_Datatype type,
             MPI_Count extent) const;

 private:
  Function function_;
  MPI_Count largest_count_;
  bool commutative_;
};

/// Fails unless the program made `op`.
UserOperation& user_operation_of(MPI_Op op);

}  // namespace isomer::mpi

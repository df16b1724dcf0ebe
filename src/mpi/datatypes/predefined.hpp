// The predefined datatypes, and the kernels that reduce them.
#pragma once

#include <array>
#include <cstddef>
#include <utility>

#include "layout/reduction.hpp"
#include "mpi/datatypes/datatype.hpp"

namespace isomer::mpi {

struct PredefinedRow;

class PredefinedType final : public Datatype {
 public:
  explicit PredefinedType(const PredefinedRow& row);

  /// Null if the operation does not apply. It takes elements as they lie in memory, holes and all.
  layout::Reduction::Kernel kernel(layout::Operation operation) const noexcept {
    return kernels_[static_cast<std::size_t>(operation)];
  }

 private:
  static constexpr auto operation_count =
      static_cast<std::size_t>(layout::Operation::maximum_location) + 1;

  std::array<layout::Reduction::Kernel, operation_count> kernels_{};
};

/// The types of a pair's value and index. Any other type is its own value.
std::pair<MPI_Datatype, MPI_Datatype> halves_of(MPI_Datatype type) noexcept;

/// By slot. Filled by MPI_Init, and never emptied.
[[gnu::visibility("hidden")]] extern std::array<PredefinedType*, datatype_slots> predefined_types;

/// Null unless `handle` is a predefined datatype.
inline PredefinedType* find_predefined_type(MPI_Datatype handle) noexcept {
  const std::size_t slot = slot_of(handle);
  return slot < datatype_slots ? predefined_types[slot] : nullptr;
}

}  // namespace isomer::mpi

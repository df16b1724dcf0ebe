// An operation and a datatype, joined into a reduction of packed elements.
#pragma once

#include <mpi.h>

#include <cstddef>

#include "layout/reduction.hpp"
#include "mpi/datatypes/predefined.hpp"
#include "mpi/operations/operation.hpp"

namespace isomer::mpi {

/// Keeps both alive. Collectives move packed bytes, while a user's function and the kernels for
/// pairs want elements as they lie in memory; this class converts where the two differ.
class Combiner {
 public:
  /// Fails unless both are valid and the operation applies to the type.
  Combiner(MPI_Op op, MPI_Datatype type);

  /// Valid while this object stays where it is.
  layout::Reduction reduction() const noexcept {
    if (!type_) return {kernel_, element_size_};
    return {combine_packed, element_size_, !user_ || user_->is_commutative(), this,
            static_cast<bool>(user_)};
  }

 private:
  static void combine_packed(const void* left, const void* right, void* out, std::size_t count,
                             const void* self);
  void combine_in_scratch(const void* left, const void* right, void* out, std::size_t count) const;
  void combine_unpacked(const void* left, void* right, std::size_t count) const;

  layout::Reduction::Kernel kernel_ = nullptr;  // of a predefined operation
  std::size_t element_size_ = 0;
  Ref<const UserOperation> user_;
  Ref<const Datatype> type_;  // empty if `kernel_` needs no help
};

}  // namespace isomer::mpi

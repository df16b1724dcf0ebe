// A collective's buffers, checked, and with their layouts kept alive.
#pragma once

#include <mpi.h>

#include <optional>
#include <span>
#include <vector>

#include "collectives/collectives.hpp"
#include "mpi/calls/arguments.hpp"
#include "mpi/datatypes/datatype.hpp"

namespace isomer::mpi {

struct Operand {
  Operand() = default;
  Operand(const void* address, MPI_Count count, MPI_Datatype type)
      : buffer(buffer_of(address, count, type)), owner(owner_of_layout(buffer, type)) {}

  layout::Buffer buffer;
  Ref<const Datatype> owner;
};

/// An argument that is an array of int or of 64-bit numbers, with an entry for each member.
class Numbers {
 public:
  Numbers() = default;
  Numbers(const int* numbers) noexcept : narrow_(numbers) {}
  Numbers(const MPI_Count* numbers) noexcept : wide_(numbers) {}

  /// Fails if the array is null.
  Numbers checked(const char* name) const {
    if (wide_ == nullptr) required(narrow_, name);
    return *this;
  }

  MPI_Count operator[](int member) const noexcept {
    return narrow_ != nullptr ? narrow_[member] : wide_[member];
  }

 private:
  const int* narrow_ = nullptr;
  const MPI_Count* wide_ = nullptr;
};

/// `count` elements for each of `members`, in all. Fails if that is negative or overflows.
MPI_Count count_for_all(MPI_Count count, int members);

/// A buffer for each member.
class Parts {
 public:
  /// None, in a call whose parts may differ.
  Parts() = default;

  /// None, in a call whose parts all have that size.
  explicit Parts(std::size_t each) noexcept : each_(each) {}

  /// Parts of one size that follow each other.
  static Parts equal(int members, const void* address, MPI_Count count, MPI_Datatype type);

  /// Displacements count extents of `type`.
  static Parts varying(int members, const void* address, Numbers counts, Numbers displacements,
                       MPI_Datatype type);

  /// Displacements count bytes.
  static Parts typed(int members, const void* address, Numbers counts, Numbers displacements,
                     const MPI_Datatype* types);

  /// It holds while this object stays where it is.
  collectives::Parts view() const noexcept {
    return each_ ? collectives::Parts(whole_.buffer, *each_) : collectives::Parts(listed_);
  }

  /// Each part, or all that are equal as one.
  std::span<const layout::Buffer> buffers() const noexcept {
    return each_ ? std::span(&whole_.buffer, 1) : listed_;
  }

 private:
  void append(const Operand& operand, MPI_Count displacement);

  std::optional<std::size_t> each_;
  Operand whole_;
  std::vector<layout::Buffer> listed_;
  std::vector<Ref<const Datatype>> owners_;  // of their layouts
};

}  // namespace isomer::mpi

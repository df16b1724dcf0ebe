// What an attribute holds, and the callbacks of its key, in any language.
#pragma once

#include <mpi.h>

#include <functional>
#include <memory>
#include <optional>

namespace isomer::mpi {

/// C stores an address and Fortran an integer. Fortran reads an address as its number, and C reads
/// an integer through a pointer, which is good for as long as the attribute has that value.
class AttributeValue {
 public:
  explicit AttributeValue(void* address) noexcept
      : address_(address), integer_(reinterpret_cast<MPI_Aint>(address)) {}

  template <class Integer>
  static AttributeValue of_integer(Integer integer) {
    const auto stored = std::make_shared<Integer>(integer);
    AttributeValue value(stored.get());
    value.integer_ = integer;
    value.stored_ = stored;
    return value;
  }

  void* as_address() const noexcept { return address_; }
  MPI_Aint as_integer() const noexcept { return integer_; }

 private:
  void* address_;
  MPI_Aint integer_;
  std::shared_ptr<void> stored_;
};

/// Each returns an error code, and an empty one does nothing. A `copy` that is left empty means
/// that the duplicate does not get the attribute.
using CopyAttribute = std::function<int(void* handle, int key, const AttributeValue& original,
                                        std::optional<AttributeValue>& copy)>;
using DeleteAttribute = std::function<int(void* handle, int key, const AttributeValue& value)>;

/// What MPI_COMM_DUP_FN and its kin do.
inline int duplicate_attribute(void* /*handle*/, int /*key*/, const AttributeValue& original,
                               std::optional<AttributeValue>& copy) {
  copy = original;
  return MPI_SUCCESS;
}

}  // namespace isomer::mpi

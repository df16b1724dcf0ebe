// The table of attribute keys.
#pragma once

#include "mpi/attributes/attributes.hpp"

namespace isomer::mpi {

/// Lives while the program has not freed it, or an attribute has it.
struct Keyval {
  /// These run the user's callbacks. A copy is empty if the attribute is not to be copied.
  std::optional<AttributeValue> copy_value(void* handle, const AttributeValue& value) const;
  void delete_value(void* handle, const AttributeValue& value) const;

  int number;
  Object::Kind serves;
  CopyAttribute copy;
  DeleteAttribute erase;
};

/// Fails unless `key` is one of the program's own, for that kind of object.
std::shared_ptr<const Keyval> keyval_of(Object::Kind serves, int key);

}  // namespace isomer::mpi

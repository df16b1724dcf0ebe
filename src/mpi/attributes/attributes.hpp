// Values that the program caches on a communicator, a datatype or a window, and their keys.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "mpi/attributes/attribute_value.hpp"
#include "mpi/calls/object.hpp"

namespace isomer::mpi {

struct Keyval;

int add_keyval(Object::Kind serves, CopyAttribute copy, DeleteAttribute erase);

/// The shapes of C's callbacks for any kind of handle.
using CopyFunction = int(void* handle, int key, void* state, void* in, void* out, int* flag);
using DeleteFunction = int(void* handle, int key, void* value, void* state);

/// The callbacks may be the predefined ones, such as MPI_COMM_DUP_FN.
int create_untyped_keyval(Object::Kind serves, CopyFunction* copy, DeleteFunction* erase,
                          void* state);

template <class Copy, class Delete>
int create_keyval(Object::Kind serves, Copy* copy, Delete* erase, void* state) {
  return create_untyped_keyval(serves, reinterpret_cast<CopyFunction*>(copy),
                               reinterpret_cast<DeleteFunction*>(erase), state);
}

/// Sets `key` to MPI_KEYVAL_INVALID. Its number stays good until its last attribute is deleted.
void free_keyval(Object::Kind serves, int& key);

/// A member of its owner, which every call names: `type.attributes().clear(type)`. Any thread may
/// use it. Callbacks run under no lock, and their errors fail the call. The destructor runs none.
class Attributes {
 public:
  struct Owner {
    template <class T>
    Owner(const T& object) noexcept  // NOLINT(google-explicit-constructor)
        : kind(T::kind), handle(object.handle()) {}

    Object::Kind kind;
    void* handle;
  };

  std::optional<AttributeValue> find(Owner owner, int key) const;

  /// Stores the value, if there is one, as MPI_Comm_get_attr does.
  void get(Owner owner, int key, void* value, int* flag) const;

  void set(Owner owner, int key, const AttributeValue& value);
  void erase(Owner owner, int key);

  /// Deletes all, the newest first. The owner's handle must still be valid.
  void clear(Owner owner);

  /// Fills the attributes of a new duplicate. On failure it deletes what it has copied.
  void copy_from(Owner owner, const Attributes& original, Owner original_owner);

 private:
  struct Entry {
    std::shared_ptr<const Keyval> keyval;
    AttributeValue value;
  };

  std::vector<Entry> entries_;  // the oldest first
};

}  // namespace isomer::mpi

#include "mpi/attributes/keyval.hpp"

#include <mpi.h>

#include <limits>
#include <map>
#include <mutex>

#include "mpi/errors/codes.hpp"
#include "mpi/errors/failure.hpp"

namespace isomer::mpi {
namespace {

/// The ABI keeps smaller values for predefined keys.
constexpr int first_key = 4096;

struct KeyTable {
  struct Place {
    std::shared_ptr<const Keyval> until_freed;
    std::weak_ptr<const Keyval> keyval;
  };

  std::recursive_mutex mutex;  // a key that ends under it removes its own place
  std::map<int, Place> places;
  int next = first_key;
};

/// Never destroyed, since exit handlers may still free keys.
KeyTable& key_table() {
  static KeyTable& table = *new KeyTable;
  return table;
}

void forget_keyval(const Keyval* keyval) {
  KeyTable& table = key_table();
  const std::lock_guard guard(table.mutex);
  table.places.erase(keyval->number);
  delete keyval;
}

bool is_predefined_key(int key) {
  return (key >= MPI_TAG_UB && key <= MPI_UNIVERSE_SIZE) ||
         (key >= MPI_WIN_BASE && key <= MPI_WIN_MODEL);
}

void check_attribute_callback(int result, const char* which, int key) {
  if (result == MPI_SUCCESS) return;
  fail(is_error_code(result) ? result : MPI_ERR_OTHER, "the {} callback of key {} returned {}",
       which, key, result);
}

CopyAttribute copying_by(CopyFunction* function, void* state) {
  // The predefined callbacks have the same values for every kind of object.
  if (function == nullptr) return {};
  if (function == reinterpret_cast<CopyFunction*>(MPI_COMM_DUP_FN)) return duplicate_attribute;
  return [=](void* handle, int key, const AttributeValue& original,
             std::optional<AttributeValue>& copy) {
    void* copied = nullptr;
    int is_copied = 0;
    const int result = function(handle, key, state, original.as_address(),
                                static_cast<void*>(&copied), &is_copied);
    // The address of an integer of Fortran's must go on keeping that integer alive.
    if (is_copied != 0) copy = copied == original.as_address() ? original : AttributeValue(copied);
    return result;
  };
}

DeleteAttribute deleting_by(DeleteFunction* function, void* state) {
  if (function == nullptr) return {};
  return [=](void* handle, int key, const AttributeValue& value) {
    return function(handle, key, value.as_address(), state);
  };
}

}  // namespace

std::optional<AttributeValue> Keyval::copy_value(void* handle, const AttributeValue& value) const {
  std::optional<AttributeValue> copied;
  if (copy) check_attribute_callback(copy(handle, number, value, copied), "copy", number);
  return copied;
}

void Keyval::delete_value(void* handle, const AttributeValue& value) const {
  if (erase) check_attribute_callback(erase(handle, number, value), "delete", number);
}

int create_untyped_keyval(Object::Kind serves, CopyFunction* copy, DeleteFunction* erase,
                          void* state) {
  return add_keyval(serves, copying_by(copy, state), deleting_by(erase, state));
}

int add_keyval(Object::Kind serves, CopyAttribute copy, DeleteAttribute erase) {
  KeyTable& table = key_table();
  const std::lock_guard guard(table.mutex);
  int key = 0;
  do {
    key = table.next;
    table.next = key == std::numeric_limits<int>::max() ? first_key : key + 1;
  } while (table.places.contains(key));
  const std::shared_ptr<const Keyval> keyval(
      new Keyval{key, serves, std::move(copy), std::move(erase)}, forget_keyval);
  table.places[key] = {keyval, keyval};
  return key;
}

std::shared_ptr<const Keyval> keyval_of(Object::Kind serves, int key) {
  if (key == MPI_KEYVAL_INVALID) fail(MPI_ERR_KEYVAL, "the key is MPI_KEYVAL_INVALID");
  if (is_predefined_key(key)) {
    fail(MPI_ERR_KEYVAL, "key {} is predefined: it can only be read, on its own kind of object",
         key);
  }
  KeyTable& table = key_table();
  const std::lock_guard guard(table.mutex);
  const auto place = table.places.find(key);
  auto keyval = place != table.places.end() ? place->second.keyval.lock() : nullptr;
  if (!keyval) fail(MPI_ERR_KEYVAL, "{} is not a key: it was freed, or never created", key);
  if (keyval->serves != serves) {
    fail(MPI_ERR_KEYVAL, "key {} was made for another kind of object", key);
  }
  return keyval;
}

void free_keyval(Object::Kind serves, int& key) {
  const auto keyval = keyval_of(serves, key);
  KeyTable& table = key_table();
  const std::lock_guard guard(table.mutex);
  table.places[key].until_freed = nullptr;
  key = MPI_KEYVAL_INVALID;
}

}  // namespace isomer::mpi

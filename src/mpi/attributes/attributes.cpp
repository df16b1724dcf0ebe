#include "mpi/attributes/attributes.hpp"

#include <mutex>

#include "mpi/attributes/keyval.hpp"
#include "mpi/calls/arguments.hpp"

namespace isomer::mpi {
namespace {

std::mutex attributes_mutex;

}  // namespace

std::optional<AttributeValue> Attributes::find(Owner owner, int key) const {
  const auto keyval = keyval_of(owner.kind, key);
  const std::lock_guard guard(attributes_mutex);
  for (const Entry& entry : entries_) {
    if (entry.keyval == keyval) return entry.value;
  }
  return std::nullopt;
}

void Attributes::get(Owner owner, int key, void* value, int* flag) const {
  void*& given = required(static_cast<void**>(value), "attribute_val");
  const std::optional<AttributeValue> found = find(owner, key);
  required(flag, "flag") = found.has_value();
  if (found) given = found->as_address();
}

void Attributes::set(Owner owner, int key, const AttributeValue& value) {
  const auto keyval = keyval_of(owner.kind, key);
  if (const auto old = find(owner, key)) keyval->delete_value(owner.handle, *old);
  const std::lock_guard guard(attributes_mutex);
  std::erase_if(entries_, [&](const Entry& entry) { return entry.keyval == keyval; });
  entries_.push_back({keyval, value});
}

void Attributes::erase(Owner owner, int key) {
  const auto keyval = keyval_of(owner.kind, key);
  if (const auto old = find(owner, key)) keyval->delete_value(owner.handle, *old);
  const std::lock_guard guard(attributes_mutex);
  std::erase_if(entries_, [&](const Entry& entry) { return entry.keyval == keyval; });
}

void Attributes::clear(Owner owner) {
  const auto newest = [this]() -> std::shared_ptr<const Keyval> {
    const std::lock_guard guard(attributes_mutex);
    return entries_.empty() ? nullptr : entries_.back().keyval;
  };
  // One at a time, since a callback may set or delete others.
  while (const auto keyval = newest()) erase(owner, keyval->number);
}

void Attributes::copy_from(Owner owner, const Attributes& original, Owner original_owner) {
  const std::vector<Entry> originals = [&] {
    const std::lock_guard guard(attributes_mutex);
    return original.entries_;
  }();
  try {
    for (const Entry& entry : originals) {
      // An earlier callback may have deleted or replaced it.
      const auto value = original.find(original_owner, entry.keyval->number);
      if (!value) continue;
      const auto copy = entry.keyval->copy_value(original_owner.handle, *value);
      if (copy) entries_.push_back({entry.keyval, *copy});
    }
  } catch (const Failure&) {
    clear(owner);
    throw;
  }
}

}  // namespace isomer::mpi

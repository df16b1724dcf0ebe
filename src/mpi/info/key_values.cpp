#include "mpi/info/key_values.hpp"

#include <mutex>

namespace isomer::mpi {
namespace {

std::mutex key_values_mutex;

}  // namespace

KeyValues::Entries KeyValues::entries() const {
  const std::lock_guard guard(key_values_mutex);
  return entries_;
}

std::optional<std::string> KeyValues::find(std::string_view key) const {
  const std::lock_guard guard(key_values_mutex);
  for (const auto& entry : entries_) {
    if (entry.first == key) return entry.second;
  }
  return std::nullopt;
}

void KeyValues::set(std::string_view key, std::string_view value) {
  const std::lock_guard guard(key_values_mutex);
  for (auto& entry : entries_) {
    if (entry.first != key) continue;
    entry.second = value;
    return;
  }
  entries_.emplace_back(key, value);
}

bool KeyValues::erase(std::string_view key) {
  const std::lock_guard guard(key_values_mutex);
  return std::erase_if(entries_, [key](const auto& entry) { return entry.first == key; }) != 0;
}

}  // namespace isomer::mpi

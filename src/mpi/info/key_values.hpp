// Keys with string values: what an info object holds.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace isomer::mpi {

/// Keys stay in the order in which they were first set. Any thread may call any member.
class KeyValues {
 public:
  using Entries = std::vector<std::pair<std::string, std::string>>;

  KeyValues() = default;
  explicit KeyValues(Entries entries) noexcept : entries_(std::move(entries)) {}
  KeyValues(const KeyValues&) = delete;
  KeyValues& operator=(const KeyValues&) = delete;

  Entries entries() const;
  std::optional<std::string> find(std::string_view key) const;
  void set(std::string_view key, std::string_view value);

  /// False if there was no such key.
  bool erase(std::string_view key);

 private:
  Entries entries_;
};

}  // namespace isomer::mpi

// State for each peer that has been talked to, and for no other.
#pragma once

#include <cstdint>
#include <unordered_map>

namespace isomer {

/// Keys are not negative. Entries are never moved, and asking for the same one again
/// costs one compare.
template <class T>
class SparseMap {
 public:
  [[gnu::always_inline]] T& operator[](std::int64_t key) {
    if (key != last_key_) [[unlikely]] {
      look_up(key);
    }
    return *last_;
  }

  template <class Condition>
  void erase_if(Condition holds) {
    std::erase_if(entries_, [&](const auto& entry) { return holds(entry.second); });
    last_key_ = -1;
  }

  auto begin() noexcept { return entries_.begin(); }
  auto end() noexcept { return entries_.end(); }

 private:
  [[gnu::noinline]] void look_up(std::int64_t key) {
    last_ = &entries_[key];
    last_key_ = key;
  }

  std::int64_t last_key_ = -1;
  T* last_ = nullptr;
  std::unordered_map<std::int64_t, T> entries_;
};

}  // namespace isomer

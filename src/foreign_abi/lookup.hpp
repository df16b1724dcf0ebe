// A small fixed table from another ABI's predefined handles to ours.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace isomer::translation {

template <class Key>
struct LookupEntry {
  Key theirs;
  std::uint16_t ours;
};

/// Every call translates a few handles, so finding one takes a multiplication and a comparison:
/// the multiplier is chosen so that no two keys share a slot. A handle is never followed to find
/// out what it is, since an argument that a call ignores may hold anything.
template <class Key, std::size_t Count>
class Lookup {
 public:
  constexpr explicit Lookup(const LookupEntry<Key> (&entries)[Count]) noexcept {
    if constexpr (is_short) {
      for (std::size_t at = 0; at < Count; ++at) place(at, entries[at]);
    } else {
      while (!try_to_place(entries)) multiplier_ += 2 * golden_ratio;
    }
  }

  /// `otherwise` makes the handle if `key` is not a predefined one.
  template <class Handle, class Otherwise>
  [[gnu::always_inline]] Handle find(Key key, Otherwise otherwise) const noexcept {
#pragma GCC unroll 3
    for (std::size_t at = 0; at < (is_short ? Count : 1); ++at) {
      const std::size_t slot = is_short ? at : slot_of(key);
      if (__builtin_expect(theirs_[slot] == key, at == 0))
        return reinterpret_cast<Handle>(std::uintptr_t{ours_[slot]});
    }
    return static_cast<Handle>(otherwise());
  }

  /// Whether it is quicker to rule out keys below `bound` than to compare with each.
  constexpr bool is_short_and_above(Key bound) const noexcept {
    return is_short && Count > 1 && std::ranges::min(theirs_) >= bound;
  }

 private:
  using Word = std::make_unsigned_t<Key>;
  static constexpr int word_bits = std::numeric_limits<Word>::digits;
  static constexpr auto golden_ratio = static_cast<Word>(0x9e3779b97f4a7c15 >> (64 - word_bits));

  static constexpr bool is_short = Count <= 3;
  /// With an eighth of the slots in use, about one multiplier in twenty will do.
  static constexpr int slot_bits = std::bit_width(Count) + 3;
  static constexpr std::size_t slots = is_short ? Count : std::size_t{1} << slot_bits;

  constexpr std::size_t slot_of(Key key) const noexcept {
    return static_cast<Word>(key) * multiplier_ >> (word_bits - slot_bits);
  }

  /// An empty slot turns key 0 into 0, which is no valid handle.
  constexpr bool try_to_place(const LookupEntry<Key> (&entries)[Count]) noexcept {
    theirs_.fill(0);
    ours_.fill(0);
    for (const LookupEntry<Key>& entry : entries) {
      const std::size_t slot = slot_of(entry.theirs);
      if (ours_[slot] != 0) return false;
      place(slot, entry);
    }
    return true;
  }

  constexpr void place(std::size_t slot, const LookupEntry<Key>& entry) noexcept {
    theirs_[slot] = entry.theirs;
    ours_[slot] = entry.ours;
  }

  std::array<Key, slots> theirs_{};
  std::array<std::uint16_t, slots> ours_{};
  Word multiplier_ = golden_ratio;
};

/// No two keys may be equal.
template <class Key, std::size_t Count>
constexpr auto lookup_of(const LookupEntry<Key> (&entries)[Count]) noexcept {
  return Lookup<Key, Count>(entries);
}

}  // namespace isomer::translation

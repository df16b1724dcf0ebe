// Hashes of bytes. Neither resists an attacker.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "util/bytes.hpp"

namespace isomer {

/// FNV-1a, for names that processes must agree on: it is the same in every build.
inline std::uint64_t hash_of(std::string_view text) noexcept {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char letter : text) hash = (hash ^ letter) * 0x100000001b3;
  return hash;
}

/// For long data.
inline std::uint64_t quick_hash_of(ConstBytes bytes) noexcept {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

}  // namespace isomer

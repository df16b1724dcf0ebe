// A symbol as its source spells it.
#pragma once

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>

namespace isomer {

/// A C symbol stays as it is: a short one would otherwise be read as the name of a type.
inline std::string demangled(const char* symbol) {
  if (!std::string_view(symbol).starts_with("_Z")) return symbol;
  const std::unique_ptr<char, decltype(&std::free)> plain(
      abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr), std::free);
  return plain ? plain.get() : symbol;
}

}  // namespace isomer

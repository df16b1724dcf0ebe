// Which public call this thread is in. It is read off the stack, so no call pays for it beforehand.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>

#include <cxxabi.h>

namespace isomer {

struct CallSite {
  std::string name;           // empty on a thread of the runtime's own
  std::uintptr_t caller = 0;  // the address in the program that the call returns to
};

/// Takes some microseconds.
CallSite current_call();

/// Inside a catch block: `die_of_exception`, in the name of the call that this thread is in.
[[noreturn, gnu::cold]] void die_in_current_call() noexcept;

/// The name of the call that a large-count form stands in for.
inline std::string_view plain_form_of(std::string_view call) noexcept {
  return call.substr(0, call.size() - (call.ends_with("_c") ? 2 : 0));
}

/// A C symbol stays as it is: a short one would otherwise be read as the name of a type.
inline std::string demangled(const char* symbol) {
  if (!std::string_view(symbol).starts_with("_Z")) return symbol;
  const std::unique_ptr<char, decltype(&std::free)> plain(
      abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr), std::free);
  return plain ? plain.get() : symbol;
}

}  // namespace isomer

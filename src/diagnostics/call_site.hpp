// Which public call this thread is in. It is read off the stack, so no call pays for it beforehand.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>

#include <cxxabi.h>

#include "diagnostics/code_address.hpp"

namespace isomer {

struct CallSite {
  std::string name;           // empty on a thread of the runtime's own
  std::uintptr_t caller = 0;  // the address in the program that the call returns to
};

/// Takes some microseconds.
CallSite current_call();

/// The call that returns to `caller`.
const CodeAddress& code_of_call(std::uintptr_t caller);

/// Such as "at heat.c:12", or nothing if the program has no debug information. It loads libdw, and
/// so is only for reporting a mistake.
std::string line_at(const CodeAddress& code);

/// Such as ", begun at heat.c:12" for the verb "begun", or else nothing.
std::string remark_on_call(std::string_view verb, std::uintptr_t caller);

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
  std::string name = plain ? plain.get() : symbol;
  constexpr std::string_view unnamed = "(anonymous namespace)::";
  for (std::size_t at = 0; (at = name.find(unnamed)) != name.npos;) name.erase(at, unnamed.size());
  return name;
}

inline std::string_view last_part_of(std::string_view path) noexcept {
  return path.substr(path.rfind('/') + 1);
}

/// Of a file's name. The library of another ABI may go by the name that the program asked for.
inline bool is_binding_library(std::string_view file) noexcept {
  return file.starts_with("libmpifort") || file.starts_with("libisomer_abi_") ||
         file == "libmpi.so" || file == "libmpich.so";
}

inline bool is_runtime_library(std::string_view file) noexcept {
  return file.starts_with("libisomer") || file.starts_with("libmpi_abi") ||
         is_binding_library(file);
}

/// The name by which a program calls one of the runtime's functions.
inline std::string public_name(const std::string& symbol) {
  if (symbol.starts_with("isomer_MPI")) return symbol.substr(symbol.find('M'));
  if (symbol.starts_with("PMPI") || symbol.starts_with("psh") || symbol == "pstart_pes") {
    return symbol.substr(1);
  }
  const std::string name = demangled(symbol.c_str());
  return name.substr(0, name.find('('));
}

}  // namespace isomer

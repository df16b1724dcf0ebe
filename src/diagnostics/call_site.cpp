#include "diagnostics/call_site.hpp"

#include <dlfcn.h>
#include <unwind.h>

#include <mutex>
#include <optional>
#include <string_view>
#include <unordered_map>

#include "diagnostics/source_lines.hpp"
#include "platform/modules.hpp"
#include "util/error.hpp"

namespace isomer {
namespace {

/// It names the call only if the error is its own, before it has made one of the library's.
constexpr std::string_view binding = "a binding";

/// The library of another ABI may go by the name that the program asked for.
bool is_binding(std::string_view file) {
  return file.starts_with("libmpifort") || file.starts_with("libisomer_abi_") ||
         file == "libmpi.so" || file == "libmpich.so";
}

std::string public_name(std::string_view symbol) {
  if (symbol.starts_with("isomer_MPI")) return std::string(symbol.substr(symbol.find('M')));
  if (symbol.starts_with("PMPI") || symbol.starts_with("psh") || symbol == "pstart_pes") {
    return std::string(symbol.substr(1));
  }
  const std::string name = demangled(symbol.data());
  return name.substr(0, name.find('('));
}

/// Nothing for code that is not the runtime's, and an empty name for code that is not exported.
std::optional<std::string> find_function(std::uintptr_t address) {
  Dl_info found{};
  if (dladdr(reinterpret_cast<void*>(address), &found) == 0 || found.dli_fname == nullptr)
    return {};
  const std::string_view path = found.dli_fname;
  const std::string_view file = path.substr(path.rfind('/') + 1);
  if (is_binding(file)) return std::string(binding);
  if (!file.starts_with("libisomer") && !file.starts_with("libmpi_abi")) return {};
  return public_name(found.dli_sname != nullptr ? found.dli_sname : "");
}

/// `dladdr` searches thousands of symbols. Never destroyed, since exit handlers make calls too.
const std::optional<std::string>& runtime_function_at(std::uintptr_t address) {
  static std::mutex mutex;
  static auto* const known = new std::unordered_map<std::uintptr_t, std::optional<std::string>>;
  const std::lock_guard guard(mutex);
  const auto [entry, is_new] = known->try_emplace(address);
  if (is_new) entry->second = find_function(address);
  return entry->second;
}

_Unwind_Reason_Code visit_frame(_Unwind_Context* frame, void* result) {
  CallSite& site = *static_cast<CallSite*>(result);
  site.caller = _Unwind_GetIP(frame);
  const std::optional<std::string>& function = runtime_function_at(site.caller - 1);
  if (!function) return _URC_NORMAL_STOP;
  if (*function != binding || site.name.empty()) site.name = *function;
  return _URC_NO_REASON;
}

std::string line_of_current_call() {
  const CallSite site = current_call();
  void* const module = site.name.empty() ? nullptr : open_module("libisomer_lines.so");
  if (module == nullptr) return {};
  std::string place;
  reinterpret_cast<decltype(&isomer_place_of_own_call)>(dlsym(module, "isomer_place_of_own_call"))(
      site.caller, place);
  return place.starts_with("at ") ? place : "";
}

[[gnu::constructor]] void offer_lines_to_errors() { find_source_line = line_of_current_call; }

}  // namespace

CallSite current_call() {
  CallSite site;
  _Unwind_Backtrace(visit_frame, &site);
  return site;
}

void die_in_current_call() noexcept {
  std::string call;
  try {
    call = current_call().name;
  } catch (const std::bad_alloc&) {  // most likely what is being reported
  }
  die_of_exception(call.empty() ? "progress" : call.c_str());
}

}  // namespace isomer

#include "diagnostics/call_site.hpp"

#include <dlfcn.h>
#include <link.h>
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

/// Nothing for code that is not the runtime's, and an empty name for code that no program calls.
std::optional<std::string> find_function(std::uintptr_t address) {
  Dl_info found{};
  if (dladdr(reinterpret_cast<void*>(address), &found) == 0 || found.dli_fname == nullptr)
    return {};
  const std::string_view file = last_part_of(found.dli_fname);
  if (is_binding_library(file)) return std::string(binding);
  if (!is_runtime_library(file)) return {};
  if (found.dli_sname != nullptr) return public_name(found.dli_sname);
  // A call that fails ends by a jump to the code that handles errors, and so leaves the stack.
  return file.starts_with("libmpi_abi") ? "an MPI call" : "";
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

CodeAddress find_code(std::uintptr_t address) {
  Dl_info symbol{};
  link_map* object = nullptr;
  if (dladdr1(reinterpret_cast<void*>(address), &symbol, reinterpret_cast<void**>(&object),
              RTLD_DL_LINKMAP) == 0) {
    return {};
  }
  std::error_code gone;
  const char* const file = object->l_name[0] != '\0' ? object->l_name : "/proc/self/exe";
  return {std::filesystem::canonical(file, gone), address - object->l_addr};
}

std::string line_of_current_call() {
  const CallSite site = current_call();
  return site.name.empty() ? "" : line_at(code_of_call(site.caller));
}

[[gnu::constructor]] void offer_lines_to_errors() { find_source_line = line_of_current_call; }

}  // namespace

CallSite current_call() {
  CallSite site;
  _Unwind_Backtrace(visit_frame, &site);
  return site;
}

const CodeAddress& code_of_call(std::uintptr_t caller) {
  static std::mutex mutex;
  static auto* const known = new std::unordered_map<std::uintptr_t, CodeAddress>;  // as above
  const std::lock_guard guard(mutex);
  const auto [entry, is_new] = known->try_emplace(caller);
  if (is_new) entry->second = find_code(caller - 1);
  return entry->second;
}

std::string line_at(const CodeAddress& code) {
  void* const module = code.file.empty() ? nullptr : open_module("libisomer_lines.so");
  if (module == nullptr) return {};
  std::string line;
  reinterpret_cast<decltype(&isomer_find_line)>(dlsym(module, "isomer_find_line"))(code, line);
  return line;
}

std::string remark_on_call(std::string_view verb, std::uintptr_t caller) {
  const std::string line = line_at(code_of_call(caller));
  return line.empty() ? "" : fmt::format(", {} {}", verb, line);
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

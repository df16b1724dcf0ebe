#include "diagnostics/source_lines.hpp"

#include <elfutils/libdwfl.h>
#include <fmt/core.h>

#include <map>
#include <memory>
#include <string_view>

#include "diagnostics/call_site.hpp"

namespace isomer {
namespace {

std::string_view last_part_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string place_in(Dwfl_Module* module, std::uint64_t address, std::string_view module_path) {
  int number = 0;
  Dwfl_Line* const line = dwfl_module_getsrc(module, address);
  if (const char* const file = dwfl_lineinfo(line, nullptr, &number, nullptr, nullptr, nullptr)) {
    return fmt::format("at {}:{}", last_part_of(file), number);
  }
  const char* const symbol = dwfl_module_addrname(module, address);
  if (symbol == nullptr) return fmt::format("in {}", last_part_of(module_path));
  return "in " + demangled(symbol);
}

}  // namespace

std::string place_of_call(pid_t process, std::uint64_t address) {
  // Separate debug files are found by build ID on this machine, and never fetched.
  static const Dwfl_Callbacks finders{dwfl_linux_proc_find_elf, dwfl_build_id_find_debuginfo,
                                      nullptr, nullptr};
  const std::unique_ptr<Dwfl, decltype(&dwfl_end)> program(dwfl_begin(&finders), dwfl_end);
  if (!program || dwfl_linux_proc_report(program.get(), process) != 0 ||
      dwfl_report_end(program.get(), nullptr, nullptr) != 0) {
    return {};
  }
  Dwfl_Module* const module = dwfl_addrmodule(program.get(), address - 1);
  if (module == nullptr) return {};
  Dwarf_Addr start = 0;
  const std::string path =
      dwfl_module_info(module, nullptr, &start, nullptr, nullptr, nullptr, nullptr, nullptr);

  // Many ranks wait at one place, and reading a large program's lines takes a while.
  static std::map<std::pair<std::string, std::uint64_t>, std::string> known;
  const auto [entry, is_new] = known.try_emplace({path, address - start});
  if (is_new) entry->second = place_in(module, address - 1, path);
  return entry->second;
}

}  // namespace isomer

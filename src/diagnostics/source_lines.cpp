#include "diagnostics/source_lines.hpp"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <fmt/core.h>

#include <map>
#include <mutex>
#include <string_view>

#include "diagnostics/call_site.hpp"
#include "platform/descriptor.hpp"

namespace isomer {
namespace {

/// Many ranks stand at one place, and reading a large program's lines takes a while.
struct KnownFile {
  Dwfl_Module* module = nullptr;  // null if the file cannot be read
  std::map<std::uint64_t, std::vector<SourceFrame>> frames;
};

Dwfl_Module* open_code_file(const std::string& path) {
  // Separate debug files are found by build ID on this machine, and never fetched.
  static const Dwfl_Callbacks finders{nullptr, dwfl_build_id_find_debuginfo, nullptr, nullptr};
  Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  Dwfl* const session = file ? dwfl_begin(&finders) : nullptr;
  if (session == nullptr) return nullptr;
  Dwfl_Module* const module = dwfl_report_elf(session, "", path.c_str(), file.get(), 0, true);
  if (module == nullptr) {
    dwfl_end(session);
    return nullptr;
  }
  file.release();  // to the session
  dwfl_report_end(session, nullptr, nullptr);
  return module;
}

/// Clang writes no index of addresses, which `dwfl_module_addrdie` needs.
Dwarf_Die* unit_with(Dwfl_Module* module, Dwarf_Addr address, Dwarf_Addr& bias) {
  Dwarf_Die* unit = dwfl_module_addrdie(module, address, &bias);
  if (unit != nullptr && dwarf_haspc(unit, address - bias) == 1) return unit;
  for (unit = nullptr; (unit = dwfl_module_nextcu(module, unit, &bias)) != nullptr;) {
    if (dwarf_haspc(unit, address - bias) == 1) break;
  }
  return unit;
}

/// Adds the inlined calls below `scope` that hold the address, the outermost first.
bool find_inlined_calls(Dwarf_Die scope, Dwarf_Addr address, std::vector<Dwarf_Die>& calls) {
  Dwarf_Die child{};
  for (int end = dwarf_child(&scope, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
    const int tag = dwarf_tag(&child);
    if (dwarf_haspc(&child, address) == 1) {
      if (tag == DW_TAG_inlined_subroutine) calls.push_back(child);
      find_inlined_calls(child, address, calls);
      return true;
    }
    // These may hold functions whose code lies outside their own.
    const bool may_nest =
        tag == DW_TAG_namespace || tag == DW_TAG_module || tag == DW_TAG_subprogram;
    if (may_nest && find_inlined_calls(child, address, calls)) return true;
  }
  return false;
}

Dwarf_Word number_in(Dwarf_Die& entry, unsigned attribute) {
  Dwarf_Attribute found{};
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(&entry, attribute, &found), &number);
  return number;
}

std::string text_or_empty(const char* text) { return text != nullptr ? text : ""; }

/// Without its parameters, or the ending of a copy that the compiler has made, such as ".cold".
std::string function_at(Dwfl_Module* module, Dwarf_Addr address) {
  GElf_Off within = 0;
  GElf_Sym symbol{};
  const std::string name = text_or_empty(
      dwfl_module_addrinfo(module, address, &within, &symbol, nullptr, nullptr, nullptr));
  if (within >= symbol.st_size) return {};  // only a label before it
  const std::string plain = demangled(name.substr(0, name.find_first_of(".@")).c_str());
  return plain.substr(0, plain.find('('));
}

std::vector<SourceFrame> read_frames(Dwfl_Module* module, Dwarf_Addr address) {
  if (module == nullptr) return {{}};
  Dwarf_Addr bias = 0;
  Dwarf_Die* const unit = unit_with(module, address, bias);
  SourceFrame frame;
  std::vector<SourceFrame> frames;
  if (Dwarf_Line* const line = unit ? dwarf_getsrc_die(unit, address - bias) : nullptr) {
    frame.source = text_or_empty(dwarf_linesrc(line, nullptr, nullptr));
    dwarf_lineno(line, &frame.line);
    std::vector<Dwarf_Die> calls;
    find_inlined_calls(*unit, address - bias, calls);
    Dwarf_Files* sources = nullptr;
    dwarf_getsrcfiles(unit, &sources, nullptr);
    for (auto call = calls.rbegin(); call != calls.rend(); ++call) {
      frame.function = text_or_empty(dwarf_diename(&*call));
      // A header's wrapper asks by this mark to be taken for its caller.
      if (dwarf_hasattr_integrate(&*call, DW_AT_artificial) == 0 || frame.function == "operator()")
        frames.push_back(frame);
      frame.source = text_or_empty(
          dwarf_filesrc(sources, number_in(*call, DW_AT_call_file), nullptr, nullptr));
      frame.line = static_cast<int>(number_in(*call, DW_AT_call_line));
    }
  }
  frame.function = function_at(module, address);
  frames.push_back(frame);
  return frames;
}

}  // namespace

std::string SourceFrame::at_line() const {
  return source.empty() ? "" : fmt::format("at {}:{}", last_part_of(source), line);
}

const std::vector<SourceFrame>& frames_at(const CodeAddress& code) {
  static std::mutex mutex;
  static auto* const files = new std::map<std::string, KnownFile>;  // exit handlers make calls too
  const std::lock_guard guard(mutex);
  const auto [entry, is_new] = files->try_emplace(code.file);
  KnownFile& file = entry->second;
  if (is_new) file.module = open_code_file(code.file);
  std::vector<SourceFrame>& frames = file.frames[code.offset];
  if (frames.empty()) frames = read_frames(file.module, code.offset);
  return frames;
}

std::string place_of(const CodeAddress& code) {
  if (code.file.empty()) return {};
  const SourceFrame& frame = frames_at(code).front();
  if (!frame.source.empty()) return frame.at_line();
  return fmt::format("in {}", frame.function.empty() ? last_part_of(code.file) : frame.function);
}

}  // namespace isomer

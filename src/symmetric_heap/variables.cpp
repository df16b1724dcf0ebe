#include "symmetric_heap/variables.hpp"

#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <string_view>
#include <vector>

#include "diagnostics/call_site.hpp"
#include "platform/descriptor.hpp"
#include "symmetric_heap/executable.hpp"
#include "util/error.hpp"

namespace isomer::variables {
namespace {

/// A program may walk through a section of its own as one array, so only these have bounds.
constexpr auto ordinary_sections = std::to_array<std::string_view>(
    {".data", ".bss", ".rodata", ".data.rel.ro", ".ldata", ".lbss", ".lrodata"});

/// Symbols that overlap, as aliases and Fortran's equivalences do, make one variable.
struct Variable {
  std::uintptr_t start;
  std::size_t size;  // 0 for a label, whose extent is unknown
  std::string symbol;
  bool has_bounds;
  bool is_writable;
  std::size_t padding = 0;

  /// Without the number that GCC adds to a function's static.
  std::string name() const {
    const std::size_t ending = symbol.find_last_not_of("0123456789");
    const bool is_numbered = ending != symbol.npos && symbol[ending] == '.';
    return demangled(symbol.substr(0, is_numbered ? ending : symbol.find('@')).c_str());
  }
};

/// Empty if the file does not hold them. Ranks do without libelf, which would slow their start.
template <class T>
std::vector<T> read_items(const Descriptor& file, std::size_t offset, std::size_t bytes) {
  struct stat facts {};
  if (fstat(file.get(), &facts) != 0 || !fits(offset, bytes, facts.st_size)) return {};
  std::vector<T> items(bytes / sizeof(T));
  const auto size = static_cast<ssize_t>(items.size() * sizeof(T));
  if (pread(file.get(), items.data(), size, static_cast<off_t>(offset)) != size) return {};
  return items;
}

using Section = ElfW(Shdr);

class StringTable {
 public:
  StringTable(const Descriptor& file, const std::vector<Section>& sections, std::size_t number) {
    if (number < sections.size())
      letters_ = read_items<char>(file, sections[number].sh_offset, sections[number].sh_size);
    letters_.push_back('\0');
  }

  std::string_view operator[](std::size_t at) const {
    return at < letters_.size() ? &letters_[at] : "";
  }

 private:
  std::vector<char> letters_;
};

struct SymbolTable {
  std::vector<Variable> variables;
  bool has_statics = false;  // `strip -x` leaves only globals, with unnamed variables between them
};

SymbolTable read_symbols() {
  const Descriptor file(open("/proc/self/exe", O_RDONLY | O_CLOEXEC));
  const auto heads = read_items<ElfW(Ehdr)>(file, 0, sizeof(ElfW(Ehdr)));
  if (heads.empty()) return {};
  const ElfW(Ehdr)& head = heads.front();
  // The file is the loader's if that was run with the program for an argument.
  const dl_phdr_info program = main_program();
  const ConstBytes loaded = std::as_bytes(std::span(program.dlpi_phdr, program.dlpi_phnum));
  if (!std::ranges::equal(read_items<std::byte>(file, head.e_phoff, loaded.size()), loaded))
    return {};
  const auto sections = read_items<Section>(file, head.e_shoff, head.e_shnum * sizeof(Section));
  const auto symbols = std::ranges::find(sections, SHT_SYMTAB, &Section::sh_type);
  if (symbols == sections.end()) return {};
  const StringTable section_names(file, sections, head.e_shstrndx);
  const StringTable names(file, sections, symbols->sh_link);

  SymbolTable table;
  std::string_view source_file;
  for (const auto& symbol : read_items<ElfW(Sym)>(file, symbols->sh_offset, symbols->sh_size)) {
    const int type = ELF64_ST_TYPE(symbol.st_info);
    const std::string_view name = names[symbol.st_name];
    if (type == STT_FILE) source_file = name;
    if ((type != STT_OBJECT && type != STT_NOTYPE) || symbol.st_shndx >= sections.size()) continue;
    const Section& section = sections[symbol.st_shndx];
    // This leaves out the linker's marks at the ends of sections, and ARM's marks of data.
    if ((section.sh_flags & (SHF_ALLOC | SHF_EXECINSTR)) != SHF_ALLOC || name.starts_with('$') ||
        !fits(symbol.st_value - section.sh_addr, symbol.st_size, section.sh_size)) {
      continue;
    }
    // The linker makes symbols of its own local too, and gives those no file.
    table.has_statics |=
        ELF64_ST_BIND(symbol.st_info) == STB_LOCAL && symbol.st_size != 0 && !source_file.empty();
    table.variables.push_back(
        {program.dlpi_addr + symbol.st_value, symbol.st_size, std::string(name),
         std::ranges::count(ordinary_sections, section_names[section.sh_name]) != 0,
         (section.sh_flags & SHF_WRITE) != 0});
  }
  // Behind the last section, the rest of its page is padding too.
  std::uintptr_t end = 0;
  for (const Section& section : sections) {
    if ((section.sh_flags & (SHF_ALLOC | SHF_TLS)) == SHF_ALLOC)
      end = std::max(end, program.dlpi_addr + section.sh_addr + section.sh_size);
  }
  table.variables.push_back({end, 0, "", false, false});
  return table;
}

/// A gap is padding only if the next variable's alignment explains it. Constants are left out,
/// since literals lie among them without symbols.
std::size_t padding_between(const Variable& variable, const Variable& next) noexcept {
  constexpr std::size_t widest_alignment = 64;
  const std::size_t gap = next.start - (variable.start + variable.size);
  if (!variable.is_writable || variable.size == 0) return 0;
  if (next.symbol.empty()) return gap < sizeof(void*) ? gap + widest_alignment : 0;
  const std::size_t alignment = std::min(
      {widest_alignment, std::size_t{1} << std::countr_zero(next.start), std::bit_ceil(next.size)});
  return gap < alignment ? gap : 0;
}

std::vector<Variable> read_variables() {
  SymbolTable table = read_symbols();
  std::ranges::sort(table.variables, [](const Variable& left, const Variable& right) {
    return left.start != right.start ? left.start < right.start : left.size > right.size;
  });
  std::vector<Variable> merged;
  for (Variable& next : table.variables) {
    if (!merged.empty()) {
      Variable& last = merged.back();
      if (next.start < last.start + last.size) {
        last.size = std::max(last.size, next.start + next.size - last.start);
        continue;
      }
      if (table.has_statics) last.padding = padding_between(last, next);
    }
    merged.push_back(std::move(next));
  }
  return merged;
}

/// The one that holds the address, or whose padding does.
const Variable* variable_at(const void* address) {
  static const auto* const all = new std::vector(read_variables());  // exit handlers make calls too
  const auto after = std::ranges::upper_bound(*all, address_of(address), {}, &Variable::start);
  if (after == all->begin()) return nullptr;
  const Variable& found = *std::prev(after);
  return address_of(address) - found.start < found.size + found.padding ? &found : nullptr;
}

}  // namespace

std::optional<std::string> name_at(const void* address) {
  const Variable* const variable = variable_at(address);
  if (variable == nullptr) return std::nullopt;
  const std::size_t within = address_of(address) - variable->start;
  return within == 0 ? variable->name() : fmt::format("{}+{}", variable->name(), within);
}

void check_bounds(const void* address, std::size_t size, int rank) {
  const Variable* const variable = variable_at(address);
  if (variable == nullptr || !variable->has_bounds || size == 0) return;
  const std::size_t within = address_of(address) - variable->start;
  if (fits(within, size, variable->size)) return;
  fail("the access to bytes {} to {} of the variable {} on PE {} goes beyond its {} bytes", within,
       within + size - 1, variable->name(), rank, variable->size);
}

}  // namespace isomer::variables

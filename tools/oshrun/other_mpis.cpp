#include "other_mpis.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <gelf.h>

#include <cstring>
#include <filesystem>
#include <memory>

#include "foreign_abi/loader/libraries.hpp"
#include "installation.hpp"
#include "job/oshrun_keys.hpp"
#include "options/lists.hpp"
#include "platform/descriptor.hpp"
#include "settings/values.hpp"
#include "util/error.hpp"

namespace isomer::oshrun {
namespace {

bool leaves_them_in_place(const Words& environment) {
  return as_keyword(value_in(environment, "ISOMER_ABI").value_or("")) == "none";
}

/// Empty if there is none, or the file is not ELF.
std::string_view section_called(Elf* elf, std::string_view name) {
  std::size_t names = 0;
  if (elf_getshdrstrndx(elf, &names) != 0) return {};
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    GElf_Shdr header{};
    gelf_getshdr(section, &header);
    const char* const its_name = elf_strptr(elf, names, header.sh_name);
    if (its_name == nullptr || its_name != name) continue;
    const Elf_Data* const data = elf_rawdata(section, nullptr);
    if (data != nullptr && data->d_buf != nullptr)
      return {static_cast<const char*>(data->d_buf), data->d_size};
  }
  return {};
}

bool holds(std::string_view bytes, std::string_view text) {
  return !bytes.empty() && memmem(bytes.data(), bytes.size(), text.data(), text.size()) != nullptr;
}

}  // namespace

Words variables_for_other_mpis(const Words& environment) {
  const Installation installation = find_installation();
  if (leaves_them_in_place(environment)) {
    Words auditors = split(value_in(environment, "LD_AUDIT").value_or(""), ":");
    if (std::erase(auditors, installation.auditor()) == 0) return {};
    return {fmt::format("LD_AUDIT={}", fmt::join(auditors, ":"))};
  }
  if (!std::filesystem::exists(installation.auditor())) return {};  // as in the build tree
  std::string option = "--suppressions=" + installation.libraries + "/isomer/auditor.supp";
  if (option.find(' ') != option.npos)
    option = "--run-libc-freeres=no";  // Valgrind knows no quotes
  return {with_item(environment, "LD_AUDIT", installation.auditor(), End::first, ":"),
          with_item(environment, "VALGRIND_OPTS", option, End::first, " ")};
}

Words variables_against_lone_ranks() {
  return {fmt::format("PMI_FD={}", job::oshrun_keys::no_pmi_descriptor), "OMPI_MCA_schizo=^orte"};
}

void refuse_other_mpi(const std::string& name, const std::string& file, const Words& environment) {
  const Descriptor descriptor(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, decltype(&elf_end)> elf(
      elf_begin(descriptor.get(), ELF_C_READ_MMAP, nullptr), elf_end);

  const std::string_view names = section_called(elf.get(), ".dynstr");
  for (const loader::ServedLibrary& library : loader::served_libraries) {
    if (!holds(names, library.soname)) continue;
    if (!leaves_them_in_place(environment)) return;
    fail("'{}' needs {}, and --abi none leaves that in place: its ranks would not form one job",
         name, library.soname);
  }
  if (holds(names, loader::standard_soname)) return;

  // Each names its own start in its messages, even when it has been stripped of its symbols. The
  // names are put together here so that the launcher is not taken for one.
  const std::string_view constants = section_called(elf.get(), ".rodata");
  for (const auto [prefix, rest, title] :
       {std::array{"MPIR", "Init_thread", "MPICH"}, std::array{"MPII", "Init_thread", "MPICH"},
        std::array{"ompi", "mpi_init", "Open MPI"}}) {
    if (holds(constants, fmt::format("{}_{}", prefix, rest))) {
      fail(
          "'{}' has {} linked into it statically, which Isomer cannot replace; link it with the "
          "shared library, or with mpicc",
          name, title);
    }
  }
}

}  // namespace isomer::oshrun

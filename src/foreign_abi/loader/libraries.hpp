// What the name of a library says about the MPI that it belongs to.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace isomer::loader {

struct Abi {
  std::string_view option;  // as in `oshrun --abi`, and in the names of our libraries
  std::string_view title;
};

constexpr Abi standard_abi{"standard", "the standard ABI"};
constexpr Abi mpich_abi{"mpich", "MPICH"};
constexpr Abi openmpi_abi{"openmpi", "Open MPI"};

struct ServedLibrary {
  std::string_view soname;
  const Abi* abi;
  bool is_fortran = false;
};

/// The wrappers of other MPIs link their C++ bindings and mpi_f08 whether or not a program uses
/// them, so those libraries are here too.
constexpr std::array<ServedLibrary, 12> served_libraries{{
    {"libmpi.so.12", &mpich_abi},
    {"libmpich.so.12", &mpich_abi},
    {"libmpicxx.so.12", &mpich_abi},
    {"libmpichcxx.so.12", &mpich_abi},
    {"libmpifort.so.12", &mpich_abi, true},
    {"libmpichfort.so.12", &mpich_abi, true},
    {"libmpi.so.40", &openmpi_abi},
    {"libmpi_cxx.so.40", &openmpi_abi},
    {"libmpi_mpifh.so.40", &openmpi_abi, true},
    {"libmpi_usempi.so.40", &openmpi_abi, true},
    {"libmpi_usempi_ignore_tkr.so.40", &openmpi_abi, true},
    {"libmpi_usempif08.so.40", &openmpi_abi, true},
}};

constexpr std::string_view standard_soname = "libmpi_abi.so.1";

/// A file's name may go on with the rest of its version.
constexpr bool has_soname(std::string_view file, std::string_view soname) noexcept {
  return file.starts_with(soname) && (file.size() == soname.size() || file[soname.size()] == '.');
}

constexpr const ServedLibrary* find_served(std::string_view file) noexcept {
  const auto* const found = std::ranges::find_if(
      served_libraries, [&](const ServedLibrary& each) { return has_soname(file, each.soname); });
  return found != served_libraries.end() ? found : nullptr;
}

template <std::size_t Count>
constexpr bool starts_with_any(std::string_view text,
                               const std::string_view (&prefixes)[Count]) noexcept {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return text.starts_with(prefix); });
}

/// Scripts run these to log or to probe an MPI, and they need their own library's internals.
constexpr bool is_tool_of_another_mpi(std::string_view file) noexcept {
  return starts_with_any(file,
                         {"ompi_info", "oshmem_info", "mpichversion", "mpivars", "impi_info"});
}

/// Of any version or vendor.
constexpr bool is_named_like_mpi(std::string_view file) noexcept {
  return starts_with_any(file, {"libmpi.so", "libmpich.so", "libmpi_cray", "libmpi_gnu",
                                "libmpi_ibm", "libmpi_intel", "libmpi_mt.so", "libmpi_nvidia"});
}

constexpr bool is_named_like_fortran_mpi(std::string_view file) noexcept {
  return starts_with_any(file,
                         {"libmpifort.so", "libmpifort_cray", "libmpifort_gnu", "libmpifort_intel",
                          "libmpifort_nvidia", "libmpichfort.so", "libmpi_mpifh", "libmpi_usempi"});
}

}  // namespace isomer::loader

// Where the running program keeps its globals, statics and constants.
#pragma once

#include <link.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "util/bytes.hpp"

namespace isomer {

/// Where the executable is loaded, and its program headers.
dl_phdr_info main_program() noexcept;

/// Whole pages of the executable. Shared libraries' data is not symmetric.
struct ExecutablePart {
  Bytes bytes;
  bool writable;
  std::size_t from_file;  // bytes past these were zero when the program started
};

/// The writable parts come first. What the loader has made read-only counts as constants.
std::vector<ExecutablePart> executable_parts();

/// Equal for ranks that run the same executable, wherever each has its copy of the file.
std::uint64_t executable_identity();

}  // namespace isomer

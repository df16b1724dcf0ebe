// What the kernel says lies behind a range of this process's addresses.
#pragma once

#include <unistd.h>

#include <cstdint>
#include <string>
#include <vector>

#include "util/bytes.hpp"

namespace isomer {

inline std::size_t page_size() noexcept { return static_cast<std::size_t>(getpagesize()); }

/// A line of /proc/self/maps.
struct MappedArea {
  std::uintptr_t start;
  std::uintptr_t end;
  bool is_writable;
  bool is_shared;
  std::string file;  // empty for anonymous memory
};

/// The areas that `range` touches, each whole. None if it has a gap, or the kernel does not say.
std::vector<MappedArea> areas_under(ConstBytes range);

}  // namespace isomer

// Going between a pattern's packed positions and its offsets, without listing its blocks.
#pragma once

#include "layout/pattern.hpp"

namespace isomer::layout {

/// Where the byte at a packed position lies.
std::ptrdiff_t offset_of(const Pattern& pattern, std::size_t position) noexcept;

/// Whether each byte lies after the one before it. `pattern` is not empty.
bool is_ascending(const Pattern& pattern) noexcept;

/// Whether no block starts before the one before it, though they may overlap. `pattern` is not
/// empty.
bool never_goes_back(const Pattern& pattern) noexcept;

/// How many of an ascending pattern's bytes lie before `offset`.
std::size_t bytes_before(const Pattern& pattern, std::ptrdiff_t offset) noexcept;

}  // namespace isomer::layout

// What a buffer holds while its data is still to come.
#pragma once

#include "layout/buffer.hpp"

namespace isomer::strict {

/// Fills it with the word 0xfff7dead: not a number as a float or a double, and -532819 as an int.
void poison(const layout::Buffer& buffer) noexcept;

}  // namespace isomer::strict

// Moves the program's globals and statics onto a segment, at the addresses they already have, so
// that peers reach them as they reach the heap. A forked child still gets a private copy.
#pragma once

#include <cstddef>

#include "symmetric_heap/segment.hpp"

namespace isomer::static_data {

/// No other thread may store to static data meanwhile. It is done once and never undone. A part
/// that cannot be moved stays private, and its owner serves it by active messages.
void share() noexcept;

/// The segment under the part of the executable that starts at `start`; null if it has none.
const Segment* segment_under(const std::byte* start) noexcept;

}  // namespace isomer::static_data

// The program takes its static data and the blocks that it has allocated to be its own, though they
// lie in segments. A forked child would share them with its parent, so it is given a copy instead.
#pragma once

#include <cstddef>

#include "symmetric_heap/segment.hpp"

namespace isomer {

/// From now on a child gets its own copy of the pages under `bytes`, which are mapped from `offset`
/// in `segment`. The segment stays where it is meanwhile. Any thread may call these.
void copy_on_fork(Bytes bytes, const Segment& segment, std::size_t offset);
void stop_copying_on_fork(const std::byte* start) noexcept;

}  // namespace isomer

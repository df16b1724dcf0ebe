// Under `oshrun --check`: the sources of non-blocking puts, which must stay as they are until their
// context completes them. `outstanding` is that context's count, which stands for it here, and is
// kept raised while it has such sources so that its next quiet takes the slow path.
#pragma once

#include <atomic>

#include "rma/context.hpp"
#include "util/bytes.hpp"

namespace isomer::rma {

void watch_source(std::atomic<int>& outstanding, ConstBytes source, int rank);

/// Forgets the sources of puts to the selected ranks, and fails if one has been changed.
void release_sources(std::atomic<int>& outstanding, const RankFilter& selects);

}  // namespace isomer::rma

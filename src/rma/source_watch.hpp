// Under `oshrun --check`: the sources of non-blocking puts, which must stay as they are until their
// context completes them. Meanwhile it counts as having operations outstanding.
#pragma once

#include "rma/context.hpp"
#include "util/bytes.hpp"

namespace isomer::rma {

void watch_source(Context& context, ConstBytes source, int rank);

/// Forgets the sources of puts to the selected ranks, and fails if one has been changed.
void release_sources(Context& context, const ProcessFilter& selects);

}  // namespace isomer::rma

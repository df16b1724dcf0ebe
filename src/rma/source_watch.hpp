// Under `oshrun --check`: the sources of non-blocking puts, which must stay as they are until their
// context completes them. Meanwhile it counts as having operations outstanding.
#pragma once

#include <optional>
#include <string>

#include "layout/checksum.hpp"
#include "rma/context.hpp"
#include "util/bytes.hpp"

namespace isomer::rma {

/// The finding, if the source of `whose`, which began at `caller`, is not as it was. For both
/// faces.
std::optional<std::string> complaint_about(const layout::Checksum& source, std::string_view whose,
                                           std::uintptr_t caller);

void watch_source(Context& context, ConstBytes source, int rank);

/// Forgets the sources of puts to the selected ranks, and fails if one has been changed.
void release_sources(Context& context, const ProcessFilter& selects);

}  // namespace isomer::rma

// `--shared-malloc`: see docs/shared-malloc.md.
#pragma once

#include "environment.hpp"

namespace isomer::oshrun {

/// The variables that preload the allocator into ranks that have `environment`. Fails if it is not
/// installed beside this launcher.
Words variables_for_shared_malloc(const Words& environment);

}  // namespace isomer::oshrun

// Whether this job runs under `oshrun --check`.
#pragma once

namespace isomer::checks {

/// The setting, where a fast path can read it. Set by `start`.
extern bool enabled;

/// After `rma::attach`.
void start();

}  // namespace isomer::checks

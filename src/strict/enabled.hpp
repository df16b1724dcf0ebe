// Whether this job runs under `oshrun --strict`.
#pragma once

namespace isomer::strict {

/// The setting, where a fast path can read it. Set by `start`.
extern bool enabled;

/// Once the process has joined its job. The progress lock must be shared, since a thread of ours
/// carries out operations as one of the program's would.
void start();

/// No operation is delayed any more.
void stop();

}  // namespace isomer::strict

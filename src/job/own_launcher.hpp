// oshrun as the child of a process that was started without a launcher. It takes that process for
// the one rank of a job, and serves it as it would any other.
#pragma once

namespace isomer::job::own_launcher {

/// Starts it, and connects to it.
void start();

/// At exit: waits for it, and so for the jobs that it has spawned. Gives its exit status, or 0 if
/// there is none.
int finish() noexcept;

}  // namespace isomer::job::own_launcher

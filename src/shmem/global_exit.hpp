// One PE ends the whole job, as normally as it can.
#pragma once

namespace isomer::shmem {

/// From now on this PE flushes its streams when another ends the job.
void expect_global_exit();

/// Has every PE flush its C streams, runs this one's exit handlers, and then ends them all.
[[noreturn]] void global_exit(int status);

}  // namespace isomer::shmem

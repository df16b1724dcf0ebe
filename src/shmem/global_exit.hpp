// One PE ends the whole job, as normally as it can.
#pragma once

#include "notify/queue.hpp"

namespace isomer::shmem {

/// Under the progress lock: from now on this PE flushes its streams when another ends the job.
void expect_global_exit(notify::NotificationQueue& notifications);

/// Has every PE flush its C streams, runs this one's exit handlers, and then ends them all.
[[noreturn]] void global_exit(int status);

}  // namespace isomer::shmem

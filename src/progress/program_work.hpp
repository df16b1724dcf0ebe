// Work that a poll does outside the progress lock, and never on the helper, so that it may run a
// user's code.
#pragma once

#include <atomic>

namespace isomer {

/// Null while there is none. `progress` calls it after the sources, on any number of the program's
/// threads at once, and it says whether anything happened.
extern std::atomic<bool (*)()> program_work;

}  // namespace isomer

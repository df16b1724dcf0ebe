// What a message says of a limit of the process, wherever that is met.
#pragma once

namespace isomer::limit_remarks {

// These follow the reason.
constexpr const char* descriptors = " (see the limit on descriptors, ulimit -n)";
constexpr const char* memory = " (see the limits on memory, ulimit -v and -d)";
constexpr const char* locked_memory = " (see the limit on locked memory, ulimit -l)";
constexpr const char* threads = " (see ulimit -u, -v, -d and -s)";

/// The whole text for `std::bad_alloc`.
constexpr const char* out_of_memory =
    "out of memory (see the limit on address space, ulimit -v, and on data, ulimit -d)";

}  // namespace isomer::limit_remarks

// PMIx crashes, or fails without a reason, if it meets one of the process's limits as it starts.
#pragma once

#include <pmix.h>

#include <string_view>

#include "platform/room.hpp"
#include "util/error.hpp"

namespace isomer::job::pmix {

/// Fails, naming the limit, unless the least that PMIx needs can be had.
inline void require_room_to(std::string_view attempt) {
  if (!has_room_for_descriptors(5)) fail_system_call(attempt);
  require_room_for_thread(attempt);
}

/// No status tells that a thread could not be made, and making one first would race with the
/// other ranks for the user's last.
inline void check_start(pmix_status_t status, std::string_view attempt) {
  if (status == PMIX_SUCCESS) return;
  fail("cannot {}: PMIx reports {} (if it could not start a thread, see ulimit -u, -v, -d and -s)",
       attempt, PMIx_Error_string(status));
}

}  // namespace isomer::job::pmix

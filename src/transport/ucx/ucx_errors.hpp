// What becomes of UCX's statuses and log messages.
#pragma once

#include <ucs/type/status.h>

#include <string_view>

namespace isomer::transport {

/// Fails with "cannot <attempt>" and UCX's reason, unless `status` is UCS_OK.
void check_ucx(ucs_status_t status, std::string_view attempt);

/// Short of a descriptor, a thread or a buffer, UCX logs it and then aborts, or tries for ever.
/// From now on such a message ends the job, and names the limit.
void watch_ucx_log();

/// While one lives, UCX's complaints on this thread are dropped: the caller has another way.
class UcxMayFail {
 public:
  UcxMayFail() noexcept;
  ~UcxMayFail();
  UcxMayFail(const UcxMayFail&) = delete;
  UcxMayFail& operator=(const UcxMayFail&) = delete;
};

}  // namespace isomer::transport

#include "transport/ucx/ucx_errors.hpp"

#include <ucs/debug/log_def.h>

#include <array>
#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <mutex>

#include "platform/room.hpp"
#include "transport/ucx/shortage.hpp"
#include "util/error.hpp"

namespace isomer::transport {
namespace {

thread_local bool ucx_may_fail = false;

ucs_log_func_rc_t die_of_shortage(const char* /*file*/, unsigned /*line*/, const char* /*function*/,
                                  ucs_log_level_t level,
                                  const ucs_log_component_config_t* /*component*/,
                                  const char* format, va_list arguments) {
  if (level > UCS_LOG_LEVEL_WARN) return UCS_LOG_FUNC_RC_CONTINUE;
  const int error = errno;  // the next handler may print it
  std::array<char, 512> text{};
  va_list copy;
  va_copy(copy, arguments);
  static_cast<void>(std::vsnprintf(text.data(), text.size(), format, copy));
  va_end(copy);
  // The second is about a setting of ours that this version or these devices have no use for.
  if (ucx_may_fail || std::string_view(text.data()).starts_with("invalid configuration")) {
    return UCS_LOG_FUNC_RC_STOP;
  }
  if (const std::string_view limit = limit_named_in(text.data()); !limit.empty()) {
    die("network", fmt::format("UCX reports \"{}\"{}", text.data(), limit));
  }
  errno = error;
  return UCS_LOG_FUNC_RC_CONTINUE;
}

const char* likely_limit(ucs_status_t status) {
  if (status == UCS_ERR_NO_MEMORY) return limit_remarks::memory;
  // UCX has closed what it had opened by the time it reports, so a few descriptors are free again.
  return has_room_for_descriptors(16) ? "" : limit_remarks::descriptors;
}

}  // namespace

void check_ucx(ucs_status_t status, std::string_view attempt) {
  if (status == UCS_OK) return;
  fail("cannot {}: UCX reports \"{}\"{}", attempt, ucs_status_string(status), likely_limit(status));
}

void watch_ucx_log() {
  static std::once_flag once;
  std::call_once(once, ucs_log_push_handler, die_of_shortage);
}

UcxMayFail::UcxMayFail() noexcept { ucx_may_fail = true; }
UcxMayFail::~UcxMayFail() { ucx_may_fail = false; }

}  // namespace isomer::transport

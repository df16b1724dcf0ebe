#include "rma/network/ucx.hpp"

#include <sys/random.h>
#include <ucs/debug/log_def.h>

#include <array>
#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <string>

#include "base/copy.hpp"
#include "base/error.hpp"
#include "base/limit_remarks.hpp"
#include "base/room.hpp"
#include "base/settings.hpp"
#include "job/job.hpp"
#include "rma/message.hpp"
#include "rma/network/devices.hpp"
#include "rma/network/shortage.hpp"

namespace isomer::rma {
namespace {

struct CardHeader {
  std::uint64_t password;
  std::uint64_t has_rdma;
};

/// Short of a descriptor, a thread or a buffer, UCX logs it and then aborts, or tries for ever.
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
  if (const std::string_view limit = limit_named_in(text.data()); !limit.empty()) {
    die("network", fmt::format("UCX reports \"{}\"{}", text.data(), limit));
  }
  errno = error;
  return UCS_LOG_FUNC_RC_CONTINUE;
}

ucp_context_h make_context(bool with_rdma) {
  ucp_params_t wanted{};
  wanted.field_mask = UCP_PARAM_FIELD_FEATURES | UCP_PARAM_FIELD_MT_WORKERS_SHARED |
                      UCP_PARAM_FIELD_ESTIMATED_NUM_EPS;
  wanted.features = UCP_FEATURE_AM | UCP_FEATURE_WAKEUP;
  if (with_rdma) wanted.features |= UCP_FEATURE_RMA | UCP_FEATURE_AMO32 | UCP_FEATURE_AMO64;
  wanted.mt_workers_shared = 1;
  wanted.estimated_num_eps = static_cast<std::size_t>(job::size());
  ucp_context_h context = nullptr;
  check_ucx(ucp_init(&wanted, nullptr, &context), "start the network");
  return context;
}

std::string description_of(ucp_context_h context) {
  char* text = nullptr;
  std::size_t size = 0;
  std::FILE* const stream = open_memstream(&text, &size);
  if (stream == nullptr) fail_system_call("list UCX's devices");
  ucp_context_print_info(context, stream);
  static_cast<void>(std::fclose(stream));
  std::string description(text, size);
  std::free(text);
  return description;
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

Ucx::Ucx() {
  require_room_for_thread("start the network");
  static std::once_flag once;
  std::call_once(once, ucs_log_push_handler, die_of_shortage);
  context_.reset(make_context(settings().network == NetworkCarrier::rdma));
  has_rdma_ = lists_rdma_device(description_of(context()));
  // UCX's own operations pass none of our checks, so they are enabled only where they are used.
  if (has_rdma_ && settings().network == NetworkCarrier::automatic) {
    context_.reset(make_context(true));
  }
  if (getentropy(&password_, sizeof password_) != 0) fail_system_call("make a password");
}

void Ucx::publish(ConstBytes address) const {
  std::vector<std::byte> card(sizeof(CardHeader) + address.size());
  copy_bytes(card.data(), bytes_of(CardHeader{password_, has_rdma_}));
  copy_bytes(card.data() + sizeof(CardHeader), address);
  job::exchange("network", card);
}

NetworkCard Ucx::card_of(int rank) {
  const std::vector<std::byte> card = job::lookup("network", rank);
  ConstBytes address = card;
  const auto header = take_header<CardHeader>(address);
  return {header.password, header.has_rdma != 0, {address.begin(), address.end()}};
}

bool Ucx::may_use_rdma() const {
  return settings().network == NetworkCarrier::rdma ||
         (settings().network == NetworkCarrier::automatic && has_rdma_);
}

bool Ucx::uses_rdma_for(int rank) const {
  return may_use_rdma() && (settings().network == NetworkCarrier::rdma || card_of(rank).has_rdma);
}

}  // namespace isomer::rma

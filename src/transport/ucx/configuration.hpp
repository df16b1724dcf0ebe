// UCX's settings. They start from the site's ucx.conf and the user's UCX_ variables, and what
// Isomer changes is changed for its own context alone: the environment stays as it is.
#pragma once

#include <ucp/api/ucp.h>

#include <csignal>
#include <memory>
#include <string>
#include <string_view>

#include "util/bytes.hpp"

namespace isomer::transport {

using UcxContext = std::unique_ptr<ucp_context, decltype(&ucp_cleanup)>;

/// On a card that does RDMA, UCX copies what is shorter through its own buffers. So does it with
/// every batch of messages.
constexpr std::size_t shortest_zero_copy = 128 * kibibyte;

struct ContextRequest {
  std::string transports{};  // as UCX_TLS takes them; empty for those that are configured
  bool uses_card = false;
  bool with_rdma = false;
  bool is_simulated = false;  // the nodes are, so nothing may leave the machine
  int peers = 1;
};

UcxContext make_context(const ContextRequest& request);

/// What UCX prints about a context.
std::string description_of(const UcxContext& context);

/// Removes the signal handlers and the stack that UCX installed as it was loaded, unless they were
/// asked for.
void give_signals_back(const stack_t& programs_stack);

/// UCX installs its hooks on memory if another of its users asks for them. Our contexts never do.
void allow_hooks_on_demand() noexcept;

}  // namespace isomer::transport

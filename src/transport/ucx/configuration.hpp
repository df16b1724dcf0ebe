// UCX's settings. They start from the site's ucx.conf and the user's UCX_ variables, and what
// Isomer changes is changed for its own context alone: the environment stays as it is.
#pragma once

#include <ucp/api/ucp.h>

#include <csignal>
#include <memory>
#include <string>
#include <string_view>

namespace isomer::transport {

using UcxContext = std::unique_ptr<ucp_context, decltype(&ucp_cleanup)>;

struct ContextRequest {
  std::string transports{};  // as UCX_TLS takes them; empty for those that are configured
  bool uses_card = false;
  bool with_rdma = false;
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

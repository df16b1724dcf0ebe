#include "transport/ucx/configuration.hpp"

#include <ucm/api/ucm.h>
#include <ucs/config/global_opts.h>
#include <ucs/debug/debug.h>
#include <uct/api/uct.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <span>

#include "transport/endpoint.hpp"
#include "transport/ucx/batch.hpp"
#include "transport/ucx/ucx_errors.hpp"
#include "util/error.hpp"

namespace isomer::transport {
namespace {

using UcxConfig = std::unique_ptr<ucp_config_t, decltype(&ucp_config_release)>;

template <class Print>
std::string printed_by(Print print) {
  char* text = nullptr;
  std::size_t size = 0;
  std::FILE* const stream = open_memstream(&text, &size);
  if (stream == nullptr) fail_system_call("read UCX's settings");
  print(stream);
  static_cast<void>(std::fclose(stream));
  const std::unique_ptr<char, decltype(&std::free)> owned(text, std::free);
  return {text, size};
}

/// UCX does not tell which settings somebody has chosen, so one that has its default counts as not.
bool is_default(const UcxConfig& config, std::string_view assignment) {
  const std::string all = printed_by([&](std::FILE* stream) {
    ucp_config_print(config.get(), stream, nullptr, UCS_CONFIG_PRINT_CONFIG);
  });
  return all.find(fmt::format("UCX_{}\n", assignment)) != std::string::npos;
}

/// Only the transport's own layer reads these.
bool tcp_segments_are_default() {
  uct_component_h* components = nullptr;
  unsigned count = 0;
  check_ucx(uct_query_components(&components, &count), "read UCX's settings");
  std::array<char, 32> sent{};
  std::array<char, 32> received{};
  for (uct_component_h component : std::span(components, count)) {
    uct_component_attr_t facts{};
    facts.field_mask = UCT_COMPONENT_ATTR_FIELD_NAME;
    if (uct_component_query(component, &facts) != UCS_OK || facts.name != std::string_view("tcp"))
      continue;
    uct_md_config_t* of_domain = nullptr;
    uct_md_h domain = nullptr;
    uct_iface_config_t* of_transport = nullptr;
    check_ucx(uct_md_config_read(component, nullptr, nullptr, &of_domain), "read UCX's settings");
    check_ucx(uct_md_open(component, "tcp", of_domain, &domain), "read UCX's settings");
    check_ucx(uct_md_iface_config_read(domain, "tcp", nullptr, nullptr, &of_transport),
              "read UCX's settings");
    uct_config_get(of_transport, "TX_SEG_SIZE", sent.data(), sent.size());
    uct_config_get(of_transport, "RX_SEG_SIZE", received.data(), received.size());
    uct_config_release(of_transport);
    uct_md_close(domain);
    uct_config_release(of_domain);
  }
  uct_release_component_list(components);
  return sent.data() == std::string_view("8K") && received.data() == std::string_view("64K");
}

UcxConfig config_for(const ContextRequest& request) {
  ucp_config_t* read = nullptr;
  check_ucx(ucp_config_read(nullptr, nullptr, &read), "read UCX's settings");
  UcxConfig config(read, ucp_config_release);
  const auto set = [&](const char* name, const std::string& value) {
    check_ucx(ucp_config_modify(read, name, value.c_str()), fmt::format("set UCX_{}", name));
  };
  // Versions differ in which of these they know, and by what name.
  const auto set_if_known = [&](const char* name, const std::string& value) {
    ucp_config_modify(read, name, value.c_str());
  };

  if (!request.transports.empty()) set("TLS", request.transports);
  if (request.is_simulated) {
    set("TLS", "tcp");
    set("NET_DEVICES", "lo");
  }

  // Registering is left to registrations.hpp. Any cache of UCX's would also bring its hooks back.
  set_if_known("RCACHE_ENABLE", "no");
  set_if_known("RCACHE", "no");
  set_if_known("REG_METHODS", "direct");
  if (request.uses_card) {
    static_assert(Batch::capacity < shortest_zero_copy);
    set("ZCOPY_THRESH", request.with_rdma ? std::to_string(shortest_zero_copy) : "inf");
  } else if (is_default(config, "ZCOPY_THRESH=auto")) {
    set("ZCOPY_THRESH", "8k");  // TCP registers nothing, and a long batch is not copied again
  }

  if (!request.transports.empty() && tcp_segments_are_default()) {
    // A whole batch is one segment.
    for (const std::string prefix : {"", "TCP_"}) {
      set_if_known((prefix + "TX_SEG_SIZE").c_str(), std::to_string(Batch::capacity + kibibyte));
      set_if_known((prefix + "RX_SEG_SIZE").c_str(),
                   std::to_string(Batch::capacity + kibibyte + max_zero_copy_payload));
    }
  }
  return config;
}

}  // namespace

UcxContext make_context(const ContextRequest& request) {
  ucp_params_t wanted{};
  wanted.field_mask = UCP_PARAM_FIELD_FEATURES | UCP_PARAM_FIELD_MT_WORKERS_SHARED |
                      UCP_PARAM_FIELD_ESTIMATED_NUM_EPS;
  wanted.features = UCP_FEATURE_AM | UCP_FEATURE_WAKEUP;
  if (!request.uses_card) wanted.features |= UCP_FEATURE_TAG;  // see tagged_receives.hpp
  if (request.with_rdma) wanted.features |= UCP_FEATURE_RMA;
  wanted.mt_workers_shared = 1;
  wanted.estimated_num_eps = static_cast<std::size_t>(request.peers);
  ucp_context_h context = nullptr;
  check_ucx(ucp_init(&wanted, config_for(request).get(), &context), "start the network");
  return {context, ucp_cleanup};
}

std::string description_of(const UcxContext& context) {
  return printed_by([&](std::FILE* stream) { ucp_context_print_info(context.get(), stream); });
}

void give_signals_back(const stack_t& programs_stack) {
  const auto is_chosen = [](const char* name, std::string_view usual) {
    std::array<char, 64> value{};
    ucs_global_opts_get_value(name, value.data(), value.size());
    return std::getenv(fmt::format("UCX_{}", name).c_str()) != nullptr ||
           !std::string_view(value.data()).ends_with(usual);
  };
  if (!is_chosen("DEBUG_SIGNO", "HUP")) ucs_debug_disable_signal(SIGHUP);
  if (!is_chosen("HANDLE_ERRORS", "bt") && !is_chosen("ERROR_SIGNALS", "FPE")) {
    for (const int number : {SIGILL, SIGSEGV, SIGBUS, SIGFPE}) ucs_debug_disable_signal(number);
    sigaltstack(&programs_stack, nullptr);
  }
}

void allow_hooks_on_demand() noexcept { ucm_global_opts.enable_events = 1; }

}  // namespace isomer::transport

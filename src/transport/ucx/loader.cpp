#include <dlfcn.h>

#include <cstdlib>
#include <string>

#include "job/job.hpp"
#include "platform/modules.hpp"
#include "platform/threads.hpp"
#include "transport/network.hpp"
#include "transport/ucx/shortage.hpp"
#include "util/error.hpp"

namespace isomer::transport {
namespace {

/// As it is loaded, UCX patches the C library's calls on memory for the sake of its cache of
/// registrations. We have no use for that, and versions before 1.15 break the program's `mremap`.
/// Only a variable stops it, which is set for no longer than it takes.
void* load_module(UcxLoading& loading) {
  constexpr const char* hooks = "UCX_MEM_EVENTS";
  loading.is_first_user = dlopen("libucs.so.0", RTLD_NOW | RTLD_NOLOAD) == nullptr;
  loading.has_put_hooks_off = loading.is_first_user && std::getenv(hooks) == nullptr;
  sigaltstack(nullptr, &loading.signal_stack);
  if (loading.has_put_hooks_off) setenv(hooks, "no", 0);
  void* const module = open_module("libisomer_network.so");
  if (loading.has_put_hooks_off) unsetenv(hooks);
  return module;
}

}  // namespace

void (*before_network_unloads)() = [] {};
void (*as_network_unloads)() = [] {};

std::string describe_network() {
  UcxLoading loading{};
  void* const module = load_module(loading);
  void* const entry = module == nullptr ? nullptr : dlsym(module, "isomer_describe_network");
  if (entry == nullptr) fail("cannot load UCX: {}", dlerror());
  std::string description;
  reinterpret_cast<decltype(&isomer_describe_network)>(entry)(description);
  return description;
}

std::unique_ptr<Network> open_network(NetworkPlan plan) {
  const SignalsBlocked left_to_the_program;  // UCX starts a thread
  UcxLoading loading{};
  void* const module = load_module(loading);
  void* const entry = module == nullptr ? nullptr : dlsym(module, "isomer_make_network");
  if (entry == nullptr) {
    const std::string_view reason = dlerror();
    fail("a job of {} nodes needs UCX: {}{}", std::max(job::node_count(), 2), reason,
         limit_named_in(reason));
  }
  return std::unique_ptr<Network>(
      reinterpret_cast<decltype(&isomer_make_network)>(entry)(loading, plan));
}

}  // namespace isomer::transport

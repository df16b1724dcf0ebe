#include <dlfcn.h>

#include <cstdlib>
#include <string>

#include "base/error.hpp"
#include "base/settings.hpp"
#include "base/signals.hpp"
#include "job/job.hpp"
#include "rma/network/batch.hpp"
#include "rma/network/network.hpp"
#include "rma/network/shortage.hpp"

namespace isomer::rma {
namespace {

void insist(const char* name, const char* value) { setenv(name, value, 1); }
void suggest(const char* name, const std::string& value) { setenv(name, value.c_str(), 0); }

/// UCX reads some of these as it is loaded, so they cannot go through its own configuration calls.
void prepare_environment() {
  // Or it would take over the program's signals.
  suggest("UCX_HANDLE_ERRORS", "none");
  suggest("UCX_ERROR_SIGNALS", "");
  suggest("UCX_DEBUG_SIGNO", "0");

  // Local ranks use the processor's atomics, and a card's are not coherent with those.
  insist("UCX_ATOMIC_MODE", "cpu");

  // Its shared memory would join ranks that we hold to be on different nodes.
  suggest("UCX_TLS", "^sm");
  if (job::nodes_are_simulated()) {
    insist("UCX_TLS", "tcp");
    insist("UCX_NET_DEVICES", "lo");
  }

  // It patches munmap for the sake of registered memory, and only a card registers a program's.
  if (job::nodes_are_simulated() || settings().network == NetworkCarrier::messages) {
    suggest("UCX_MEM_EVENTS", "no");
  }

  // A whole batch is one segment, and a long one is not copied again.
  suggest("UCX_TCP_TX_SEG_SIZE", std::to_string(Batch::capacity + kibibyte));
  suggest("UCX_TCP_RX_SEG_SIZE", std::to_string(Batch::capacity + kibibyte + longest_loan));
  suggest("UCX_ZCOPY_THRESH", "8k");
  suggest("UCX_WARN_UNUSED_ENV_VARS", "no");
}

std::string module_path() {
  Dl_info core{};
  dladdr(reinterpret_cast<void*>(&module_path), &core);
  const std::string path = core.dli_fname;
  return path.substr(0, path.rfind('/') + 1) + "libisomer_network.so";
}

}  // namespace

std::unique_ptr<Network> open_network() {
  prepare_environment();
  const SignalsBlocked left_to_the_program;  // UCX starts a thread
  // It is never unloaded, as UCX leaves hooks behind.
  void* const module = dlopen(module_path().c_str(), RTLD_NOW | RTLD_LOCAL);
  void* const entry = module == nullptr ? nullptr : dlsym(module, "isomer_make_network");
  if (entry == nullptr) {
    const std::string_view reason = dlerror();
    fail("a job of {} nodes needs UCX: {}{}", job::node_count(), reason, limit_named_in(reason));
  }
  return std::unique_ptr<Network>(reinterpret_cast<decltype(&isomer_make_network)>(entry)());
}

}  // namespace isomer::rma

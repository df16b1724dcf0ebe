// Keeps the innermost place among the fork handlers for a runtime that may be loaded later.
#include <pthread.h>

#include <atomic>

#include "shared_malloc/provider.hpp"

namespace isomer::shared_malloc {
namespace {

std::atomic<const ForkHandlers*> offered_handlers{nullptr};

/// The handlers admit one thread at a time. Another's fork may have begun before they were offered.
std::atomic<pthread_t> admitted_thread{};

void begin_fork() {
  const ForkHandlers* const handlers = offered_handlers;
  if (handlers == nullptr) return;
  handlers->before();
  admitted_thread = pthread_self();
}

template <auto handler>
void end_fork() {
  if (admitted_thread != pthread_self()) return;
  admitted_thread = pthread_t{};
  (offered_handlers.load()->*handler)();
}

/// The library is linked to be initialised first.
[[gnu::constructor]] void take_innermost_place() {
  pthread_atfork(begin_fork, end_fork<&ForkHandlers::in_parent>, end_fork<&ForkHandlers::in_child>);
}

}  // namespace
}  // namespace isomer::shared_malloc

void isomer_run_at_fork_1(const isomer::shared_malloc::ForkHandlers* handlers) noexcept {
  isomer::shared_malloc::offered_handlers = handlers;
}

#include "rma/context_set.hpp"

#include <algorithm>

#include "transport/endpoints.hpp"

namespace isomer::rma {

/// A context takes the endpoint of the first thread that uses it. `find_for_this_thread` gives it
/// only to threads that have the same one.
ContextSet::ThreadsContext::ThreadsContext() noexcept
    : Context(transport::endpoint_of_this_thread) {}

ContextSet::~ContextSet() {
  main_.reset();
  const std::unique_ptr<Further> contexts(further());
  if (!contexts) return;
  for (Context& context : *contexts) context.reset();
}

Context& ContextSet::find_for_this_thread() {
  const std::size_t endpoint = transport::endpoint_of_this_thread().index();
  if (endpoint == 0) return main_;
  Further* contexts = further();
  if (contexts == nullptr) {
    auto made = std::make_unique<Further>();
    for (Context& context : *made) context.use_keys(&keys_);
    // Acquire and release: the loser of a race uses the winner's.
    if (further_.compare_exchange_strong(contexts, made.get(), std::memory_order_acq_rel))
      contexts = made.release();
  }
  return (*contexts)[endpoint - 1];
}

Context& ContextSet::find_after_accumulates(ProcessId process) {
  Context& own = find_for_this_thread();
  Context* const other = ordered_.load(std::memory_order_acquire);  // as in `ordered`
  if (other != nullptr && other != &own && other->has_outstanding()) other->complete(only(process));
  return own;
}

Context& ContextSet::choose_ordered() {
  Context& own = of_this_thread();
  own.settle_endpoint();
  Context* chosen = nullptr;
  // Acquire and release: as above.
  return ordered_.compare_exchange_strong(chosen, &own, std::memory_order_acq_rel) ? own : *chosen;
}

bool ContextSet::any_further_has_outstanding(Depth depth) const noexcept {
  return std::ranges::any_of(
      *further(), [depth](const Context& context) { return context.has_outstanding(depth); });
}

void ContextSet::complete_further(const ProcessFilter& selects, Depth depth) {
  for (Context& context : *further()) {
    if (context.has_outstanding(depth)) context.complete(selects, depth);
  }
}

void ContextSet::complete(const ProcessFilter& selects, Depth depth) {
  if (further() != nullptr) complete_further(selects, depth);
  if (main_.has_outstanding(depth)) main_.complete(selects, depth);
}

}  // namespace isomer::rma

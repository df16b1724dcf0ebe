// The contexts of one window, which many threads may use at once.
//
// MPI orders neither puts nor gets, so each thread sends those by a context on its own endpoint,
// and shares no lock with the others. Accumulates keep their order even from one thread to the
// next, so all go by the context of the thread that made the first. Synchronisation goes by the
// main endpoint, once the rest is complete.
#pragma once

#include <array>

#include "rma/context.hpp"

namespace isomer::rma {

class ContextSet {
 public:
  /// Unless it `may_spread`, all is one context on the main endpoint.
  ContextSet(bool may_spread, const WindowKeys& keys) noexcept
      : may_spread_(may_spread), keys_(keys) {
    main_.use_keys(&keys_);
  }
  ContextSet(const ContextSet&) = delete;
  ContextSet& operator=(const ContextSet&) = delete;

  /// All its operations are complete.
  ~ContextSet();

  Context& main() noexcept { return main_; }

  [[gnu::always_inline]] Context& of_this_thread() {
    return calls_are_concurrent() && may_spread_ ? find_for_this_thread() : main_;
  }

  [[gnu::always_inline]] Context& ordered() {
    // Acquire: another thread may have made it.
    Context* const chosen = ordered_.load(std::memory_order_acquire);
    return chosen != nullptr ? *chosen : choose_ordered();
  }

  /// The same as `of_this_thread`, but what it is given also follows the accumulates at `process`.
  [[gnu::always_inline]] Context& after_accumulates(ProcessId process) {
    return calls_are_concurrent() && may_spread_ ? find_after_accumulates(process) : main_;
  }

  [[gnu::always_inline]] bool has_outstanding(Depth depth = Depth::everything) const noexcept {
    return main_.has_outstanding(depth) ||
           (further() != nullptr && any_further_has_outstanding(depth));
  }

  void complete(const ProcessFilter& selects, Depth depth = Depth::everything);

  /// Afterwards, what the main endpoint posts follows all earlier operations on those processes.
  template <class Selects>
  [[gnu::always_inline]] void join(Selects selects) {
    if (further() != nullptr) complete_further(selects, Depth::everything);
    if (transport::main_endpoint->has_rdma()) main_.order_all_messages_behind(selects);
  }

 private:
  struct ThreadsContext : Context {
    ThreadsContext() noexcept;
  };
  using Further = std::array<ThreadsContext, most_engines - 1>;

  /// Acquire: threads may race to make them.
  Further* further() const noexcept { return further_.load(std::memory_order_acquire); }
  Context& find_for_this_thread();
  Context& find_after_accumulates(ProcessId process);
  Context& choose_ordered();
  bool any_further_has_outstanding(Depth depth) const noexcept;
  void complete_further(const ProcessFilter& selects, Depth depth);

  Context main_;
  bool may_spread_;
  WindowKeys keys_;
  std::atomic<Further*> further_{nullptr};  // by endpoint, from 1
  std::atomic<Context*> ordered_{nullptr};
};

}  // namespace isomer::rma

// A stream of one-sided operations that is ordered and completed apart from other streams.
#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <span>

#include "platform/copy.hpp"
#include "platform/cpu.hpp"
#include "rma/atomic.hpp"

namespace isomer::rma {

class Carrier;
class MessageCarrier;

/// When a fetched value may be read.
enum class Ready { on_return, after_quiet };

/// When the program may change a put's source. Only checks tell the two apart.
enum class Reuse { on_return, after_quiet };

/// What a completion waits for.
enum class Depth { fetched_values, everything };

using RankFilter = std::function<bool(int rank)>;

/// What a carrier adds to its context's count while it has operations outstanding, and what it adds
/// besides while some of those fetch.
constexpr int owes_operations = 1;
constexpr int owes_values = 1 << 8;

/// Ends a get that was made by loads. Acquire: a program that gets a flag and then the data must
/// not have those loads reordered, which AArch64 would do. On x86-64 it is no instruction.
[[gnu::always_inline]] inline void finish_loads() noexcept {
  std::atomic_thread_fence(std::memory_order_acquire);
}

inline bool every_rank(int /*rank*/) noexcept { return true; }

/// Carries the operations of `rma/rma.hpp` that loads and stores cannot; use them from there.
/// Any number of threads may share a context, and contexts share no written cache line. Its
/// constructor is constant, so a face may keep one as a global. Complete it before `reset`.
class alignas(false_sharing_range) Context {
 public:
  /// A context that is `separate` has its own way into the network when threads are concurrent.
  constexpr explicit Context(bool separate = false) noexcept : separate_(separate) {}
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  /// Gives back what the context holds. Its owner calls this before it drops the context or
  /// detaches from the runtime; there is no destructor, since peers are served during `exit`.
  void reset() noexcept;

  // Raising the count needs no order: a thread must see only its own operations, and those that it
  // has synchronised with. Acquire: another thread may have just completed ours.
  bool has_outstanding(Depth depth = Depth::everything) const noexcept {
    const int count = outstanding_.load(std::memory_order_acquire);
    return depth == Depth::everything ? count != 0 : count >= owes_values;
  }

  void put(void* target, const void* source, std::size_t size, int rank);
  void get(void* into, const void* target, std::size_t size, int rank, Ready ready);
  void atomic(const void* target, const Atomic& atomic, int rank, void* previous, Ready ready);
  void put_signal(void* target, const void* source, std::size_t size, void* signal,
                  const Atomic& update, int rank);
  void put_nbi(void* target, const void* source, std::size_t size, int rank);
  void put_signal_nbi(void* target, const void* source, std::size_t size, void* signal,
                      const Atomic& update, int rank);
  void put_strided(void* target, const void* source, const Strides& strides, int rank);
  void get_strided(void* into, const void* target, const Strides& strides, int rank);
  void order_outstanding();
  void complete_outstanding();
  void complete_outstanding(std::span<const int> ranks);

  /// For layers that check and place their operations themselves.
  Carrier& carrier_to(int rank);

  /// Null until `carrier_to` has made it. Acquire: as there.
  MessageCarrier* carrier_on_node() const noexcept {
    return on_node_.load(std::memory_order_acquire);
  }
  void complete(const RankFilter& selects, Depth depth = Depth::everything);

 private:
  std::atomic<int> outstanding_{0};

  // Each is made for the first operation that needs it.
  std::atomic<MessageCarrier*> on_node_{nullptr};
  std::atomic<Carrier*> beyond_node_{nullptr};
  bool separate_;
};

/// A round trip on the request channel: returns once all that `rank` had sent here has been
/// handled.
void hear_from(int rank);

}  // namespace isomer::rma

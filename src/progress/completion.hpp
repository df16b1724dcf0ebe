// The two ways to learn that an operation is complete: a counter, and a callback.
#pragma once

#include <atomic>
#include <cstdint>

namespace isomer {

/// Counts operations that are complete. It may lie in shared memory, where zeros are its first
/// state. Its writers take turns, usually under an endpoint's lock, and its readers need no lock.
class Counter {
 public:
  // Release and acquire: whoever sees a count sees the effects of all that it counts, and may then
  // destroy the counter.
  std::uint64_t value() const noexcept { return value_.load(std::memory_order_acquire); }
  void set(std::uint64_t value) noexcept { value_.store(value, std::memory_order_release); }

  bool has_reached(std::uint64_t count) const noexcept { return value() >= count; }
  void increment() noexcept { set(value_.load(std::memory_order_relaxed) + 1); }

 private:
  std::atomic<std::uint64_t> value_{0};
};

/// The value at which a counter shows one operation complete, and all that it counts before that.
struct CounterValue {
  /// False if it stands for no operation.
  explicit operator bool() const noexcept { return counter != nullptr; }
  bool is_pending() const noexcept { return counter != nullptr && !counter->has_reached(value); }

  const Counter* counter = nullptr;
  std::uint64_t value = 0;
};

/// It is called under an endpoint's lock, on any thread, and possibly from inside the call that
/// started the operation. So it neither waits nor runs a user's code.
class Callback {
 public:
  virtual void on_complete() = 0;

 protected:
  ~Callback() = default;
};

/// For a caller that would rather have a counter.
class CountingCallback final : public Callback, public Counter {
 public:
  void on_complete() override { increment(); }
};

}  // namespace isomer

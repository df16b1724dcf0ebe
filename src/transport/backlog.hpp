// What an endpoint has yet to send for want of room. Each peer has one backlog, so a slow peer
// holds up nobody else, and a peer with nothing waiting costs no memory.
#pragma once

#include <array>
#include <map>

#include "transport/active_message.hpp"
#include "util/recycling.hpp"

namespace isomer::transport {

/// Something that waits in a backlog. Whoever queues it keeps it alive until it has finished.
class PendingSend {
 public:
  enum class Step { stalled, advanced, finished };

  /// Sends its next message, if there is room. Once it has finished it may be gone.
  virtual Step try_step() = 0;

  /// The endpoint is closing, and no peer needs it any more.
  virtual void abandon() noexcept {}

 protected:
  ~PendingSend() = default;

 private:
  friend class Backlog;
  PendingSend* next_ = nullptr;
};

/// It is guarded by its endpoint's lock.
class Backlog final : public ProgressSource {
 public:
  /// Each keeps its own order. A flood of sends or a long transfer must not hold up the message
  /// that would end it, so they take turns.
  enum class Queue { active_messages, tagged_sends, bulk_data, rdma_reads };

  Backlog() = default;
  ~Backlog() override;

  [[gnu::always_inline]] bool holds(Address to, Queue queue) const noexcept {
    return !peers_.empty() && is_queued(to, queue);
  }

  void push(Address to, Queue queue, PendingSend& send);

  bool poll() override { return !peers_.empty() && work_off(); }
  bool may_have_work() const noexcept override { return has_backlog(); }

  // Relaxed: a hint for threads that have yet to take the lock.
  bool has_backlog() const noexcept override { return has_any_.load(std::memory_order_relaxed); }

 private:
  struct List {
    PendingSend* first;  // both null in a new entry, which the map value-initializes
    PendingSend* last;
  };
  using Lists = std::array<List, 4>;

  bool is_queued(Address to, Queue queue) const noexcept;
  bool work_off();
  static bool work_off(List& list, int most_steps);

  Recycling<std::map<std::int64_t, Lists>> peers_;  // by `Address::key`
  std::atomic<bool> has_any_{false};
};

}  // namespace isomer::transport

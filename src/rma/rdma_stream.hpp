// The part of a context that goes by RDMA: its keys, what it has left running, and the order
// between that and its messages.
//
// A message always follows the context's earlier RDMA to its process. It waits in the backlog
// behind a flush of that one connection, and its sender goes on. That is all that a signal, a
// notification or an unlock needs. RDMA follows earlier operations only after a fence.
#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "symmetric_heap/address.hpp"
#include "transport/endpoint.hpp"
#include "util/sparse_map.hpp"

namespace isomer::rma {

using ProcessFilter = std::function<bool(ProcessId process)>;

/// Callers hold the endpoint's lock, and nothing here waits.
class RdmaStream {
 public:
  /// Null for memory that a card cannot reach.
  using Key = std::shared_ptr<transport::RemoteMemory>;

  explicit RdmaStream(transport::Endpoint& endpoint) noexcept : endpoint_(endpoint) {}

  /// Null unless RDMA is the carrier to `process`. The calls below are only for when it is.
  transport::Rdma* rdma_to(ProcessId process) { return endpoint_.rdma_to(process); }

  /// For the chunk around `place`. Null if that has yet to be asked for.
  const Key* find_key(ProcessId process, symmetric::Place place);
  void keep_key(ProcessId process, symmetric::Place place, Key key);

  /// Takes no lock. Relaxed: it concerns only the caller's operations, and those it has
  /// synchronised with.
  void fence() noexcept { fences_.fetch_add(1, std::memory_order_relaxed); }

  // These two come before each operation, with the context's last message to that process.

  /// Whether operations from before a fence are incomplete, which RDMA could overtake.
  bool is_fenced(ProcessId process, CounterValue last_message);

  /// Holds the message behind earlier RDMA, and says whether there is room for it to wait there.
  transport::WhenFull admit_message(ProcessId process, CounterValue last_message, std::size_t size);

  /// The same holding alone, for messages that do not go through the context.
  void hold_messages_to(const ProcessFilter& selects);

  /// Notes an operation that only a flush completes.
  void note_started(ProcessId process);

  /// The callback for an operation whose local buffer stays in use after its call.
  const std::shared_ptr<Callback>& count_unfinished() noexcept;
  std::uint64_t unfinished() const noexcept { return left_running_ - finished().value(); }

  /// Starts to flush the processes that `selects` is true of, and gives what to wait for.
  std::vector<CounterValue> flush(const ProcessFilter& selects);

  /// Says whether anything is left to flush.
  bool forget_flushed() noexcept;

 private:
  /// Its counts are of the operations that `note_started` was told of.
  struct Peer {
    CounterValue all_up_to(std::uint64_t count) const noexcept { return {flushed.get(), count}; }

    ProcessId process = 0;
    std::uint64_t started = 0;
    std::uint64_t being_flushed = 0;
    std::uint64_t ahead_of_messages = 0;
    std::shared_ptr<Counter> flushed = std::make_shared<Counter>();  // outlives us if need be
    bool is_open = false;                                            // among `open_`
    std::size_t queued_bytes = 0;

    std::uint64_t fences_seen = 0;
    std::uint64_t started_before_fence = 0;
    CounterValue message_before_fence;
  };

  Peer& catch_up_with_fences(ProcessId process, CounterValue last_message);
  void hold_messages_to(Peer& peer);
  static std::shared_ptr<Callback> begin_flush(Peer& peer);
  const Counter& finished() const noexcept { return static_cast<CountingCallback&>(*finished_); }

  transport::Endpoint& endpoint_;
  std::unordered_map<std::uint64_t, Key> keys_;
  std::uint64_t edition_ = 0;  // of the keys of symmetric memory
  SparseMap<Peer> peers_;
  std::vector<Peer*> open_;
  std::atomic<std::uint64_t> fences_{0};
  std::uint64_t left_running_ = 0;
  std::shared_ptr<Callback> finished_ = std::make_shared<CountingCallback>();
};

}  // namespace isomer::rma

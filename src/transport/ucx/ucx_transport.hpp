// One endpoint's active messages to processes on other nodes, over a UCX worker of its own.
//
// Messages cross in numbered batches. Most leave at once, one to a batch, but a transmission on a
// socket costs microseconds. So there is one rule for coalescing: a message is held back if it goes
// over a socket, its sender allows it, the last transmission was less than 50 µs ago, and another
// message is likely to follow before the program waits. What is held leaves with the next message
// that is not, when its batch is full or has been filling for a while, when the program waits or
// tests, and at the latest after 200 µs, by the network thread.
#pragma once

#include <list>
#include <optional>
#include <set>
#include <vector>

#include "transport/endpoint.hpp"
#include "transport/ucx/batch.hpp"
#include "transport/ucx/burst_history.hpp"
#include "transport/ucx/takeover_timer.hpp"
#include "transport/ucx/ucx_rdma.hpp"
#include "transport/ucx/worker.hpp"
#include "util/sparse_map.hpp"

namespace isomer::transport {

/// Every call is made under its engine's lock, unless it says otherwise.
class UcxTransport final : public Transport {
 public:
  /// `registrations` is null unless the job uses RDMA.
  UcxTransport(const Ucx& ucx, Registrations* registrations, Endpoint& endpoint);
  ~UcxTransport() override;

  ProgressEngine& engine() const noexcept { return engine_; }
  Worker& worker() noexcept { return worker_; }
  TakeoverTimer& timer() noexcept { return timer_; }

  /// The connection to a process's main endpoint, which is made on first use.
  ucp_ep_h ucp_endpoint_to(ProcessId process);

  Rdma* rdma() noexcept { return rdma_ ? &*rdma_ : nullptr; }
  bool uses_rdma_for(ProcessId process) { return connected(connection_to({process})).uses_rdma; }

  /// Something has been left running, so the network thread must take over soon if nobody polls.
  void keep_polling() noexcept { timer_.ensure_set(Clock::now()); }

  bool try_send(const ActiveMessage& message) override;
  bool poll() override;
  void send_held() override {
    bursts_.end();
    transmit_held();
  }

  /// Asks the peers that have been silent for a sign of life, and ends the job if one gives none.
  void ring_slow_peers() override;

  /// Adds the processes that this endpoint has exchanged anything with.
  void list_peers(std::set<ProcessId>& peers);

  /// Says farewell unless it has. True once `peer` has heard it, or is gone.
  bool try_farewell(ProcessId peer);
  void resume();

  /// Asks for a sign of life unless it has. True once `peer` has given any.
  bool try_hail(ProcessId peer);

  bool is_connected(ProcessId guest);
  void disconnect(ProcessId guest);

  /// Needs no lock. Relaxed: it is only a hint.
  std::uint64_t batches_received() const noexcept {
    return batches_received_.load(std::memory_order_relaxed);
  }

  bool is_sending() const noexcept { return !sends_.empty() || (rdma_ && rdma_->is_busy()); }

  /// As `poll_while_busy`, but it does not postpone the takeover.
  bool poll_for_network_thread();

 private:
  using Clock = TakeoverTimer::Clock;
  struct Connection;

  /// A batch, from its first message until it has left.
  struct SendDescriptor {
    // NOLINTNEXTLINE(modernize-use-equals-default): that would clear the batch
    SendDescriptor() noexcept {}

    UcxTransport* transport = nullptr;
    Connection* connection = nullptr;
    std::list<SendDescriptor>::iterator position;
    Worker::Pieces pieces{};
    Counter* payload_released = nullptr;  // null unless the second piece is a sender's own memory
    Batch batch;
  };

  struct Connection {
    Address peer{};
    ucp_ep_h ucp_endpoint = nullptr;
    std::uint64_t password = 0;
    bool is_socket = false;
    bool takes_tags = false;
    bool uses_rdma = false;
    SendDescriptor* held = nullptr;
    std::uint32_t batches_sent = 0;
    int batches_in_flight = 0;
    BatchOrder order;
    unsigned silent_checks = 0;
    bool is_owed_a_ping = false;  // there was no room for it
    bool has_answered = false;
    bool has_left = false;
    enum class Farewell : std::uint8_t { unsaid, said, heard } farewell{};  // our own
    bool is_owed_an_answer = false;                                         // to its farewell
  };

  Connection& connection_to(Address peer);
  void connect(Connection& connection, ConstBytes address);
  Connection& connected(Connection& connection);
  bool try_send_without_copy(Connection& to, RecordHeader record, const ActiveMessage& message);
  void hold_or_transmit(bool may_hold);
  void postpone_takeover();
  std::byte* try_append(Connection& to, RecordHeader record);
  void open_batch(Connection& to);
  bool try_transmit(Connection& to, ConstBytes payload = {}, Counter* payload_released = nullptr);
  bool transmit_held();
  static void on_sent(void* request, ucs_status_t status, void* descriptor);
  void receive(ConstBytes batch);
  void read_record(Connection& from, RecordHeader record, ConstBytes message);

  const Ucx& ucx_;
  std::uint8_t endpoint_;
  ProgressEngine& engine_;
  Dispatcher& dispatcher_;
  TakeoverTimer timer_;
  SparseMap<Connection> connections_;  // by `Address::key`
  std::vector<Connection*> holding_;   // those with a held batch
  std::atomic<std::uint64_t> batches_received_{0};
  std::list<SendDescriptor> sends_;
  std::list<SendDescriptor> spare_sends_;
  BurstHistory bursts_;
  unsigned messages_held_ = 0;
  unsigned untimed_polls_left_ = 0;
  Clock::time_point filling_since_;
  Clock::time_point last_transmission_;
  Clock::time_point next_life_check_;
  bool is_polling_ = false;
  bool is_backed_up_ = false;   // all that is held waits for a full connection, with no deadline
  bool is_taken_over_ = false;  // the network thread is polling
  bool has_read_long_batch_ = false;  // in this poll
  bool has_seen_stranger_ = false;
  std::optional<UcxRdma> rdma_;
  Worker worker_;  // is destroyed first, since its callbacks use the rest
};

}  // namespace isomer::transport

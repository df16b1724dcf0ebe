// Ordered messages to ranks on other nodes, in batches, over one UCX worker.
#pragma once

#include <functional>
#include <list>
#include <vector>

#include "rma/network/alarm.hpp"
#include "rma/network/batch.hpp"
#include "rma/network/company.hpp"
#include "rma/network/lingering.hpp"
#include "rma/network/worker.hpp"
#include "rma/rank_map.hpp"
#include "rma/transport.hpp"

namespace isomer::rma {

/// The first message after a pause leaves at once. Those that follow closely, if `Company` is
/// likely, are held until their batch is full or has been filling for long, the link is polled, or
/// its alarm goes off. A `Leeway` may let them linger past a call that would send them. Every call
/// is made under `lock()`.
///
/// A rank's link 0 carries its request channel. Its link n talks only to other ranks' link 0, which
/// knows it as the sender `rank + n * job::size()`, and can answer to that number.
class Link final : public Transport {
 public:
  using Deliver = std::function<void(int sender, Topic topic, ConstBytes message)>;

  Link(const Ucx& ucx, int number, BiasedLock& lock, Deliver deliver);
  ~Link() override { note_holding(false); }

  BiasedLock& lock() const noexcept { return lock_; }
  Worker& worker() noexcept { return worker_; }
  Alarm& alarm() noexcept { return alarm_; }
  ucp_ep_h endpoint_to(int rank);

  std::byte* try_reserve(int rank, Topic topic, std::size_t size) override;
  void commit() override;
  bool try_lend(int rank, Topic topic, ConstBytes header, ConstBytes payload, int& loans) override;
  bool poll() override;
  void send_held(Leeway leeway) override;

  /// These two need no lock. Relaxed: they are only hints.
  bool holds_messages() const noexcept { return holds_messages_.load(std::memory_order_relaxed); }
  std::uint64_t batches_received() const noexcept {
    return batches_received_.load(std::memory_order_relaxed);
  }

  bool is_sending() const noexcept { return !flights_.empty(); }

  /// Asks the peers that have been silent for a sign of life, and ends the job if one gives none.
  void ring_slow_peers() override;

  /// On the watcher's own thread, polling does not postpone the alarm.
  static void this_thread_is_the_watcher() noexcept;

 private:
  struct Peer;

  /// A batch, from its first message until it has left.
  struct Flight {
    Flight() noexcept {}  // NOLINT(modernize-use-equals-default): that would clear the batch

    Link* link = nullptr;
    Peer* peer = nullptr;
    std::list<Flight>::iterator place;
    Worker::Pieces pieces{};
    int* loans = nullptr;  // null unless the second piece is lent
    Batch batch;
  };

  struct Peer {
    int id = 0;
    ucp_ep_h endpoint = nullptr;  // made on first use
    std::uint64_t password = 0;
    Flight* held = nullptr;
    std::uint32_t batches_sent = 0;
    int batches_in_flight = 0;
    BatchOrder order;
    unsigned silent_checks = 0;
    bool is_owed_a_ping = false;  // there was no room for it
  };

  Peer& peer(int id);
  void connect(Peer& peer, ConstBytes address);
  std::byte* try_append(Peer& peer, RecordHeader record);
  void open_batch(Peer& peer);
  bool try_transmit(Peer& peer, ConstBytes lent = {}, int* loans = nullptr);
  bool transmit_held();
  void transmit_part_of_stream();
  bool may_linger(Leeway leeway, Alarm::Clock::time_point now) const noexcept;
  bool take_arrivals();
  void listen_until(Alarm::Clock::time_point end);
  void begin_holding(Alarm::Clock::time_point now) noexcept;
  void note_holding(bool holds) noexcept;
  static void on_sent(void* request, ucs_status_t status, void* flight);
  void receive(ConstBytes batch);
  void read_record(Peer& sender, RecordHeader record, ConstBytes message);

  const Ucx& ucx_;
  int own_id_;
  BiasedLock& lock_;
  Deliver deliver_;
  Alarm alarm_;
  RankMap<Peer> peers_;
  std::vector<Peer*> holding_;  // those with a held batch
  std::atomic<bool> holds_messages_{false};
  std::atomic<std::uint64_t> batches_received_{0};
  std::list<Flight> flights_;
  std::list<Flight> spare_flights_;
  Lingering lingering_;
  Company company_;
  unsigned messages_held_ = 0;
  Alarm::Clock::time_point filling_since_;
  Alarm::Clock::time_point last_transmission_;
  Alarm::Clock::time_point next_life_check_;
  bool holds_only_one_sided_ = true;  // of what the program has sent
  bool is_polling_ = false;
  bool has_seen_stranger_ = false;
  Worker worker_;  // goes first, since its callbacks use the rest
};

}  // namespace isomer::rma

// The device's state: its matching queues, and what it knows of other processes.
#pragma once

#include <array>
#include <cstddef>
#include <memory>

#include "matching/posted_queue.hpp"
#include "matching/unexpected_queue.hpp"
#include "mpi_device/lane.hpp"
#include "mpi_device/rdma_lane.hpp"
#include "util/immortal.hpp"

namespace isomer::device {

/// Stands for a lane that is not there: it is never open, and has taken nothing.
extern constinit LaneReader no_lane;

/// A process has one only while there is a lane or something else to remember.
struct Peer {
  explicit Peer(ProcessId id) noexcept : process(id) {}

  /// `out` has room.
  [[gnu::always_inline]] void write(const Packet& packet, const layout::Buffer& payload) noexcept {
    out.write(packet, payload, in->taken());
    if (ready_bits != nullptr) [[unlikely]] {
      ready_bits->ring(processes::self());
      out.wake_receiver();  // it may have looked between the first wake and the bit
    }
  }

  /// When `out` opens or closes, and after a change to `queued_sends`. Counted sends are never
  /// direct.
  void update_directness() noexcept;

  ProcessId process;
  bool is_direct = true;  // no send is queued or counted, and no ready bit must be set
  bool over_budget = false;
  LaneWriter out;
  LaneReader* in = &no_lane;                 // the lane that we have given it
  polling::ReadyBits* ready_bits = nullptr;  // if its polling policy has them
  std::size_t queued_sends = 0;              // in the main endpoint's backlog
  std::unique_ptr<RdmaLaneWriter> rdma_out;  // in place of `out`, to another node
  std::unique_ptr<Peer> next_in_bucket;
};

/// A hash table, so that its size does not depend on the job's.
class Peers {
 public:
  static constexpr unsigned bucket_count = 256;

  static unsigned bucket_of(ProcessId process) noexcept {
    return static_cast<unsigned>(process) % bucket_count;
  }

  [[gnu::always_inline]] Peer* find(ProcessId process) const noexcept {
    Peer* peer = buckets_[bucket_of(process)].get();
    while (peer != nullptr && peer->process != process) [[unlikely]] {
        peer = peer->next_in_bucket.get();
      }
    return peer;
  }

  Peer& find_or_add(ProcessId process);

  /// Destroys `peer` if there is nothing left to remember.
  void tidy(Peer& peer) noexcept;

  template <class Visit>
  void for_each(Visit visit) const {
    for (const auto& bucket : buckets_) {
      for (Peer* peer = bucket.get(); peer != nullptr; peer = peer->next_in_bucket.get()) {
        visit(*peer);
      }
    }
  }

 private:
  std::array<std::unique_ptr<Peer>, bucket_count> buckets_;
};

/// What the device's fast paths share. All of it is guarded by the progress lock.
struct State {
  matching::PostedQueue posted;
  matching::UnexpectedQueue unexpected;
  unsigned receives_without_poll = 0;
  Peers peers;
};

extern Immortal<State> state;

}  // namespace isomer::device

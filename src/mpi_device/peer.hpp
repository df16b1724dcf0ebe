// What the device knows of other ranks.
#pragma once

#include <array>
#include <cstddef>
#include <memory>

#include "mpi_device/lane.hpp"
#include "mpi_device/operation.hpp"

namespace isomer::device {

/// A rank has one only while there is a lane or something else to remember.
struct Peer : LaneReader {
  explicit Peer(int rank) noexcept { sender = rank; }

  int rank() const noexcept { return sender; }
  LaneReader& in() noexcept { return *this; }

  /// `out` has room.
  [[gnu::always_inline]] void write(const Packet& packet, const layout::Buffer& payload) noexcept {
    out.write(packet, payload, taken());
    if (bell != nullptr) [[unlikely]] {
      ring();
    }
  }

  void ring() const noexcept;

  /// When `out` opens, and after a change to `first_queued`. Counted sends are never direct.
  void update_directness() noexcept;

  Send* first_queued = nullptr;  // sends that found no room, in order
  Send* last_queued = nullptr;
  polling::Bell* bell = nullptr;  // if its polling policy has one
  bool is_direct = true;          // a send needs only a slot: one test stands for three
  bool over_budget = false;
  std::size_t lane_offset = 0;  // of the lane given to it, in our arena
  std::unique_ptr<Peer> next_in_bucket;
  LaneWriter out;
};

/// A hash table, so that its size does not depend on the job's.
class Peers {
 public:
  static constexpr unsigned bucket_count = 256;

  static unsigned bucket_of(int rank) noexcept {
    return static_cast<unsigned>(rank) % bucket_count;
  }

  [[gnu::always_inline]] Peer* find(int rank) const noexcept {
    Peer* peer = buckets_[bucket_of(rank)].get();
    while (peer != nullptr && peer->rank() != rank) [[unlikely]] {
        peer = peer->next_in_bucket.get();
      }
    return peer;
  }

  Peer& find_or_add(int rank);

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

}  // namespace isomer::device

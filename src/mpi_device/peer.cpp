#include "mpi_device/peer.hpp"

#include <utility>

#include "diagnostics/statistics.hpp"
#include "job/job.hpp"

namespace isomer::device {

void Peer::ring() const noexcept { bell->ring(job::rank()); }

void Peer::update_directness() noexcept {
  is_direct = first_queued == nullptr && bell == nullptr && !statistics::is_on();
}

Peer& Peers::find_or_add(int rank) {
  if (Peer* const known = find(rank)) return *known;
  std::unique_ptr<Peer>& bucket = buckets_[bucket_of(rank)];
  auto peer = std::make_unique<Peer>(rank);
  peer->next_in_bucket = std::move(bucket);
  bucket = std::move(peer);
  return *bucket;
}

void Peers::tidy(Peer& peer) noexcept {
  if (peer.lane_offset != 0 || peer.out.is_open() || peer.first_queued != nullptr ||
      peer.over_budget) {
    return;
  }
  std::unique_ptr<Peer>* place = &buckets_[bucket_of(peer.rank())];
  while (place->get() != &peer) place = &(*place)->next_in_bucket;
  *place = std::move(peer.next_in_bucket);
}

}  // namespace isomer::device

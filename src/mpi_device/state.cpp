#include "mpi_device/state.hpp"

#include <utility>

namespace isomer::device {

constinit LaneReader no_lane;
Immortal<State> state;

void Peer::update_directness() noexcept {
  is_direct = queued_sends == 0 && ready_bits == nullptr && !statistics::is_on();
}

Peer& Peers::find_or_add(ProcessId process) {
  if (Peer* const known = find(process)) return *known;
  std::unique_ptr<Peer>& bucket = buckets_[bucket_of(process)];
  auto peer = std::make_unique<Peer>(process);
  peer->next_in_bucket = std::move(bucket);
  bucket = std::move(peer);
  return *bucket;
}

void Peers::tidy(Peer& peer) noexcept {
  if (peer.in != &no_lane || peer.out.is_open() || peer.rdma_out || peer.queued_sends != 0 ||
      peer.over_budget)
    return;
  std::unique_ptr<Peer>* link = &buckets_[bucket_of(peer.process)];
  while (link->get() != &peer) link = &(*link)->next_in_bucket;
  *link = std::move(peer.next_in_bucket);
}

}  // namespace isomer::device

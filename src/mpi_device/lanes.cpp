#include "mpi_device/lanes.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <utility>
#include <vector>

#include "job/job.hpp"
#include "mpi_device/arrival.hpp"
#include "mpi_device/control.hpp"
#include "mpi_device/state.hpp"
#include "rma/node/transport.hpp"
#include "symmetric_heap/arena.hpp"
#include "util/error.hpp"

namespace isomer::device {
namespace {

/// A lane is given for good, so a greeting or two must not use one up.
constexpr std::uint8_t messages_before_lane = 8;

constexpr unsigned packets_per_visit = 64;
constexpr unsigned visits_between_sweeps = 64;

struct Inbound final : polling::Device {
  int ranks() const noexcept override { return job::size(); }

  bool is_expected(const polling::Lane& lane) noexcept override {
    const Packet& packet = static_cast<const LaneReader&>(lane).slot().packet;
    // Somebody waits for every control packet.
    return packet.kind > Packet::Kind::long_message ||
           state->posted.find(packet.envelope) != nullptr;
  }

  polling::Bell& hang_bell() override {
    bell_offset = arena::allocate(sizeof(polling::Bell));
    return *arena::object_at<polling::Bell>(job::rank(), bell_offset);
  }

  std::size_t bell_offset = 0;
  std::unique_ptr<polling::Policy> policy;
  std::vector<polling::Lane*> lanes;  // of fixed size, since threads read it without the lock
  std::atomic<std::size_t> opened{0};
  std::size_t given = 0;
  unsigned visits = 0;
  std::array<std::uint8_t, Peers::bucket_count> messages_heard{};
};
Immortal<Inbound> inbound;

polling::Lanes open_lanes() noexcept {
  // Acquire: a lane is set up before it is counted.
  return {inbound->lanes.data(), inbound->opened.load(std::memory_order_acquire)};
}

/// A sender keeps a `Peer` for each lane that it holds, so those have a cap too. At twice the
/// receivers' cap, an all-to-all still finds a sender for every lane.
bool try_count_lane_held_by(int sender) noexcept {
  const std::size_t most = 2 * inbound->lanes.size();
  std::atomic<std::size_t>& held = rma::front_door(sender).lanes_held;
  // Relaxed: the count guards no data. It falls only at the end, so passing the cap does no harm.
  return held.load(std::memory_order_relaxed) < most &&
         held.fetch_add(1, std::memory_order_relaxed) < most;
}

/// The lane has a packet.
void serve(polling::Lane& lane) {
  Peer& peer = static_cast<Peer&>(lane);
  // Once the last posted receive is served, its owner may well be about to post the next: what
  // stays in the lane until then is copied only once.
  const bool awaited = !state->posted.empty();
  unsigned left = packets_per_visit;
  do {
    const Slot& slot = peer.slot();
    const ConstBytes payload = peer.payload(slot);
    peer.out.add_credit(slot.credit);
    arrive(peer.rank(), slot.packet, payload);
    peer.advance(payload.size());
  } while (--left != 0 && !(awaited && state->posted.empty()) && peer.has_packet());
}

}  // namespace

void start_lanes(std::string_view policy, std::size_t most) {
  inbound->policy = polling::make_policy(policy, *inbound);
  inbound->lanes.resize(std::min(most, job::local_ranks().size() - 1));
}

void stop_lanes() {
  inbound->opened = 0;
  inbound->given = 0;
  rma::front_door(job::rank()).lanes_held = 0;
  inbound->policy.reset();
  if (inbound->bell_offset != 0) arena::release(std::exchange(inbound->bell_offset, 0));
  state->peers.for_each([](const Peer& peer) {
    if (peer.lane_offset != 0) arena::release(peer.lane_offset);
  });
}

void consider_for_lane(int sender) {
  if (inbound->given == inbound->lanes.size() || !rma::is_local(sender)) return;
  std::uint8_t& heard = inbound->messages_heard[Peers::bucket_of(sender)];
  if (++heard < messages_before_lane) return;
  heard = 0;
  const Peer* const known = state->peers.find(sender);
  if ((known != nullptr && known->lane_offset != 0) || !try_count_lane_held_by(sender)) return;
  std::size_t offset = 0;
  try {
    offset = arena::allocate(sizeof(LaneMemory));
  } catch (const Error&) {
    return;  // the inbox serves as well
  }
  Peer& peer = state->peers.find_or_add(sender);
  peer.lane_offset = offset;
  arena::object_at<LaneMemory>(job::rank(), peer.lane_offset)->bell_offset = inbound->bell_offset;
  ++inbound->given;
  send_control(sender, Packet::Kind::lane_given, peer.lane_offset);
}

void change_to_lane(int receiver, std::size_t offset) {
  send_control(receiver, Packet::Kind::lane_opened);
  Peer& peer = state->peers.find_or_add(receiver);
  LaneMemory& memory = *arena::object_at<LaneMemory>(receiver, offset);
  peer.out.open(memory);
  if (memory.bell_offset != 0) {
    peer.bell = arena::object_at<polling::Bell>(receiver, memory.bell_offset);
  }
  peer.update_directness();
}

void start_polling_lane(int sender) {
  Peer& peer = state->peers.find_or_add(sender);
  peer.in().open(*arena::object_at<LaneMemory>(job::rank(), peer.lane_offset));
  const std::size_t position = open_lanes().size();
  inbound->lanes[position] = &peer;
  inbound->opened.store(position + 1, std::memory_order_release);  // pairs with `open_lanes`
}

bool poll_lanes() {
  const polling::Lanes lanes = open_lanes();
  polling::Lane* const chosen = inbound->policy->next(lanes);
  if (chosen == nullptr) return false;
  serve(*chosen);
  if (++inbound->visits % visits_between_sweeps == 0) {
    for (polling::Lane* const lane : lanes) {
      if (lane != chosen && lane->has_packet()) serve(*lane);
    }
  }
  return true;
}

bool any_lane_has_packet() noexcept {
  return std::ranges::any_of(open_lanes(), &polling::Lane::has_packet);
}

std::size_t lanes_given() noexcept { return inbound->given; }

}  // namespace isomer::device

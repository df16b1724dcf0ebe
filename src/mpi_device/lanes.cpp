#include "mpi_device/lanes.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <deque>
#include <utility>
#include <vector>

#include "job/job.hpp"
#include "mpi_device/arrival.hpp"
#include "symmetric_heap/arena.hpp"
#include "transport/shm/control_block.hpp"

namespace isomer::device {
namespace {

/// A greeting or two must not use a lane up.
constexpr std::uint8_t messages_before_lane = 8;

/// A sender without a lane is busy when it has sent this many. A lane that has had no packet
/// meanwhile is idle.
constexpr std::uint8_t messages_of_a_busy_sender = 32;

constexpr unsigned packets_per_visit = 64;
constexpr unsigned visits_between_sweeps = 64;

struct InboundLane : LaneReader {
  LaneMemory& memory() const noexcept { return *reinterpret_cast<LaneMemory*>(block.data()); }

  arena::Block block;
  Peer* peer = nullptr;  // null while it is nobody's

  // A *survey* looks for idle lanes.
  std::uint32_t taken_at_survey = 0;
  std::uint64_t last_busy_survey = 0;
};

/// What we have heard from a sender that has no lane.
struct Applicant {
  std::uint8_t messages = 0;
  std::uint64_t last_survey = 0;  // that its messages caused
};

struct Inbound final : polling::Device {
  int ranks() const noexcept override { return job::size(); }

  bool is_expected(const polling::Lane& lane) noexcept override {
    const Packet packet = static_cast<const LaneReader&>(lane).slot().packet();
    // Somebody waits for every control packet.
    return !packet.is_message() || state->posted.find(packet.envelope) != nullptr;
  }

  polling::ReadyBits& make_ready_bits() override {
    ready_bits = arena::Block(sizeof(polling::ReadyBits));
    return *reinterpret_cast<polling::ReadyBits*>(ready_bits.data());
  }

  arena::Block ready_bits;
  std::unique_ptr<polling::Policy> policy;
  std::deque<InboundLane> lanes;
  std::vector<polling::Lane*> polled;  // of fixed size, since threads read it without the lock
  std::atomic<std::size_t> polled_count{0};
  unsigned visits = 0;
  std::uint64_t surveys = 0;
  std::optional<ProcessId> heir;  // of the one lane that is being recalled
  std::array<Applicant, Peers::bucket_count> applicants{};
};
Immortal<Inbound> inbound;

polling::Lanes polled_lanes() noexcept {
  // Acquire: a lane is set up before it is counted.
  return {inbound->polled.data(), inbound->polled_count.load(std::memory_order_acquire)};
}

/// Relaxed: the count guards no data.
std::atomic<std::size_t>& lanes_held_by(ProcessId sender) noexcept {
  return transport::control_block_of(sender).lanes_held;
}

bool has_lane_here(ProcessId sender) noexcept {
  const Peer* const known = state->peers.find(sender);
  return known != nullptr && known->in != &no_lane;
}

/// In an all-to-all, every receiver hears from the same few senders first. Those would get all the
/// lanes, and keep a `Peer` for each. At twice a receiver's lanes, there is still a sender for
/// each.
bool holds_many_lanes(ProcessId sender) noexcept {
  return lanes_held_by(sender).load(std::memory_order_relaxed) >= 2 * inbound->polled.size();
}

/// The lane has a packet.
void serve(polling::Lane& polled) {
  auto& lane = static_cast<InboundLane&>(polled);
  // Once the last posted receive is served, its owner may well be about to post the next: what
  // stays in the lane until then is copied only once.
  const bool awaited = !state->posted.empty();
  unsigned left = packets_per_visit;
  do {
    const Slot& slot = lane.slot();
    const ConstBytes payload = lane.payload(slot);
    lane.peer->out.add_credit(slot.credit);
    arrive(lane.sender, slot.packet(), payload);
    lane.advance(payload.size());
  } while (--left != 0 && !(awaited && state->posted.empty()) && lane.has_packet());
}

/// Takes what its sender had written by the time of the active message that we are handling.
void empty_lane_of(const Peer& peer) {
  for (unsigned visit = 0; visit < lane_slots && peer.in->has_packet(); ++visit) serve(*peer.in);
}

void give(InboundLane& lane, ProcessId sender) {
  lane.peer = &state->peers.find_or_add(sender);
  lane.peer->in = &lane;
  lane.sender = sender;
  lane.taken_at_survey = 0;
  lane.last_busy_survey = inbound->surveys + 1;
  lanes_held_by(sender).fetch_add(1, std::memory_order_relaxed);
  post_control(sender, Packet::Kind::lane_given, lane.block.offset());
}

/// Null if all that we may have are given, or the arena is full. The inbox serves as well.
InboundLane* vacant_lane() try {
  const auto vacant = std::ranges::find(inbound->lanes, nullptr, &InboundLane::peer);
  if (vacant != inbound->lanes.end()) return &*vacant;
  const std::size_t count = inbound->lanes.size();
  if (count == inbound->polled.size()) return nullptr;
  arena::Block block(sizeof(LaneMemory));
  InboundLane& lane = inbound->lanes.emplace_back();
  lane.block = std::move(block);
  lane.memory().ready_bits_offset = inbound->ready_bits.offset();
  inbound->polled[count] = &lane;
  inbound->polled_count.store(count + 1, std::memory_order_release);  // pairs with `polled_lanes`
  return &lane;
} catch (const Error&) {
  return nullptr;
}

/// The lane that has been idle longest, if that is since the applicant's last survey.
InboundLane* find_idle_lane(Applicant& applicant) noexcept {
  const std::uint64_t since = std::exchange(applicant.last_survey, ++inbound->surveys);
  for (InboundLane& lane : inbound->lanes) {
    const bool was_busy = std::exchange(lane.taken_at_survey, lane.taken()) != lane.taken();
    if (was_busy || !lane.is_open() || lane.has_packet()) lane.last_busy_survey = inbound->surveys;
  }
  const auto idlest = std::ranges::min_element(inbound->lanes, {}, &InboundLane::last_busy_survey);
  return idlest != inbound->lanes.end() && idlest->last_busy_survey <= since ? &*idlest : nullptr;
}

// The sender's steps.

void change_to_lane(Peer& receiver, std::size_t offset) {
  empty_lane_of(receiver);  // its packets may carry credit for an earlier lane of ours
  post_control(receiver.process, Packet::Kind::lane_opened);
  LaneMemory& memory = *arena::object_at<LaneMemory>(receiver.process, offset);
  receiver.out.open(memory, receiver.process);
  if (memory.ready_bits_offset != 0) {
    receiver.ready_bits =
        arena::object_at<polling::ReadyBits>(receiver.process, memory.ready_bits_offset);
  }
  receiver.update_directness();
}

void change_from_lane(Peer& receiver) {
  post_control(receiver.process, Packet::Kind::lane_closed);
  receiver.out = {};
  receiver.ready_bits = nullptr;
  receiver.update_directness();
}

// The receiver's.

void start_polling(InboundLane& lane) {
  lane.open(lane.memory());
  inbound->policy->on_lane_opened(polled_lanes());
}

void pass_on_lane_of(Peer& sender) {
  empty_lane_of(sender);
  auto& lane = static_cast<InboundLane&>(*std::exchange(sender.in, &no_lane));
  lane.close();
  lane.peer = nullptr;
  lanes_held_by(sender.process).fetch_sub(1, std::memory_order_relaxed);
  const auto heir = std::exchange(inbound->heir, std::nullopt);
  if (heir && !has_lane_here(*heir)) give(lane, *heir);
}

}  // namespace

void start_lanes(std::string_view policy, std::size_t most) {
  inbound->policy = polling::make_policy(policy, *inbound);
  inbound->polled.resize(std::min(most, processes::local().size() - 1));
}

void stop_lanes() {
  inbound->polled_count = 0;
  lanes_held_by(processes::self()) = 0;
  inbound->policy.reset();
  inbound->ready_bits = {};
  inbound->lanes.clear();
}

void consider_for_lane(ProcessId sender) {
  if (!processes::is_local(sender)) return;
  Applicant& applicant = inbound->applicants[Peers::bucket_of(sender)];
  if (++applicant.messages % messages_before_lane != 0 || has_lane_here(sender)) return;
  const bool is_busy = applicant.messages % messages_of_a_busy_sender == 0;
  if (!is_busy && holds_many_lanes(sender)) return;
  if (InboundLane* const lane = vacant_lane()) return give(*lane, sender);
  if (!is_busy || inbound->heir) return;
  const InboundLane* const idle = find_idle_lane(applicant);
  if (idle == nullptr) return;
  inbound->heir = sender;
  post_control(idle->sender, Packet::Kind::lane_recalled);
  transport::ring(idle->sender);  // it may be computing, and nobody waits for this
}

void on_lane_packet(ProcessId sender, const Packet& packet) {
  Peer& peer = state->peers.find_or_add(sender);
  switch (packet.kind) {
    case Packet::Kind::lane_given: return change_to_lane(peer, packet.token);
    case Packet::Kind::lane_opened: return start_polling(static_cast<InboundLane&>(*peer.in));
    case Packet::Kind::lane_recalled: change_from_lane(peer); break;
    default: pass_on_lane_of(peer);
  }
  state->peers.tidy(peer);
}

bool poll_lanes() {
  const polling::Lanes lanes = polled_lanes();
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
  return std::ranges::any_of(polled_lanes(), &polling::Lane::has_packet);
}

std::size_t lanes_given() noexcept { return inbound->lanes.size(); }

}  // namespace isomer::device

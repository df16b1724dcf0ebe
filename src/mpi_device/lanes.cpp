#include "mpi_device/lanes.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <deque>
#include <utility>
#include <vector>

#include "diagnostics/events.hpp"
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

/// Once a lane could not be registered. Finding that out takes system calls.
constexpr unsigned applications_between_tries = 1024;

constexpr unsigned packets_per_visit = 64;
constexpr unsigned visits_between_sweeps = 64;

struct InboundLane : LaneReader {
  LaneMemory& memory() const noexcept { return *reinterpret_cast<LaneMemory*>(block.data()); }

  bool is_polled() const noexcept { return signal.load(std::memory_order_relaxed) != &never_set; }

  /// It changes whenever a packet is taken.
  std::uint32_t activity() const noexcept {
    return is_remote ? static_cast<std::uint32_t>(rdma->bytes_taken()) : taken();
  }

  arena::Block block;
  std::unique_ptr<RdmaLaneReader> rdma;  // from its first sender on another node
  Peer* peer = nullptr;                  // null while it is nobody's

  // A *survey* looks for idle lanes.
  std::uint32_t activity_at_survey = 0;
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
    const auto& inbound_lane = static_cast<const InboundLane&>(lane);
    if (lane.is_remote) {
      const std::optional header = inbound_lane.rdma->peek();
      return header && state->posted.find(header->packet.envelope) != nullptr;
    }
    const Packet packet = inbound_lane.slot().packet();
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
  unsigned failed_registrations = 0;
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
  return processes::is_local(sender) &&
         lanes_held_by(sender).load(std::memory_order_relaxed) >= 2 * inbound->polled.size();
}

[[gnu::noinline]] bool try_take_remote(InboundLane& lane) {
  if (!lane.rdma->try_take(lane.sender)) return false;
  lane.signal.store(lane.rdma->signal(), std::memory_order_relaxed);
  return true;
}

[[gnu::always_inline]] inline bool try_take(InboundLane& lane) {
  if (lane.is_remote) return try_take_remote(lane);
  const Slot& slot = lane.slot();
  const ConstBytes payload = lane.payload(slot);
  lane.peer->out.add_credit(slot.credit);
  arrive(lane.sender, slot.packet(), payload);
  lane.advance(payload.size());
  return true;
}

/// The lane has a packet, or the start of one. Says whether any was taken.
bool serve(polling::Lane& polled) {
  auto& lane = static_cast<InboundLane&>(polled);
  // Once the last posted receive is served, its owner may well be about to post the next: what
  // stays in the lane until then is copied only once.
  const bool awaited = !state->posted.empty();
  unsigned left = packets_per_visit;
  while (try_take(lane) && --left != 0 && !(awaited && state->posted.empty()) &&
         lane.has_packet()) {
  }
  return left != packets_per_visit;
}

/// Takes what its sender had written by the time of the active message that we are handling. One on
/// this node may go on writing meanwhile, and one on another gets no credit for that.
void empty_lane_of(const Peer& peer) {
  const unsigned most_visits = peer.in->is_remote ? lane_bytes / cache_line : lane_slots;
  for (unsigned visit = 0; visit < most_visits && peer.in->has_packet() && serve(*peer.in);)
    ++visit;
}

/// The lane stays vacant if it cannot be registered. Active messages serve as well.
void give(InboundLane& lane, ProcessId sender) {
  const bool is_remote = !processes::is_local(sender);
  if (is_remote && !lane.rdma && inbound->failed_registrations % applications_between_tries == 0)
    lane.rdma = RdmaLaneReader::try_make();
  if (is_remote && !lane.rdma) return void(++inbound->failed_registrations);
  lane.peer = &state->peers.find_or_add(sender);
  lane.peer->in = &lane;
  lane.sender = sender;
  lane.is_remote = is_remote;
  lane.activity_at_survey = 0;
  lane.last_busy_survey = inbound->surveys + 1;
  events::raise(events::Type::lane_given, sender);
  if (is_remote) {
    lane.rdma->restart();
    return post_control(sender, Packet::Kind::lane_given, 0, bytes_of(lane.rdma->key()));
  }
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
    const bool was_busy =
        std::exchange(lane.activity_at_survey, lane.activity()) != lane.activity();
    if (was_busy || !lane.is_polled() || lane.has_packet())
      lane.last_busy_survey = inbound->surveys;
  }
  const auto idlest = std::ranges::min_element(inbound->lanes, {}, &InboundLane::last_busy_survey);
  return idlest != inbound->lanes.end() && idlest->last_busy_survey <= since ? &*idlest : nullptr;
}

// The sender's steps.

void change_to_rdma_lane(Peer& receiver, ConstBytes key) {
  post_control(receiver.process, Packet::Kind::lane_opened);
  receiver.rdma_out = std::make_unique<RdmaLaneWriter>(
      receiver.process, transport::take_header<transport::MemoryKey>(key));
}

void change_to_lane(Peer& receiver, std::size_t offset) {
  empty_lane_of(receiver);  // its packets may carry credit for an earlier lane of ours
  post_control(receiver.process, Packet::Kind::lane_opened);
  LaneMemory& memory = *arena::object_at<LaneMemory>(receiver.process, offset);
  receiver.out.open(memory, receiver.process,
                    transport::control_block_of(receiver.process).doorbell);
  if (memory.ready_bits_offset != 0) {
    receiver.ready_bits =
        arena::object_at<polling::ReadyBits>(receiver.process, memory.ready_bits_offset);
  }
  receiver.update_directness();
}

void change_from_lane(Peer& receiver) {
  if (std::exchange(receiver.rdma_out, nullptr))
    transport::main_endpoint->order_behind_rdma(receiver.process);
  post_control(receiver.process, Packet::Kind::lane_closed);
  receiver.out = {};
  receiver.ready_bits = nullptr;
  receiver.update_directness();
}

// The receiver's.

void start_polling(InboundLane& lane) {
  static_assert(frame::mark == lap_of(0), "which a lane awaits when it is new or closed");
  lane.is_remote ? lane.signal.store(lane.rdma->signal(), std::memory_order_relaxed)
                 : lane.open(lane.memory());
  inbound->policy->on_lane_opened(polled_lanes());
}

void pass_on_lane_of(Peer& sender) {
  empty_lane_of(sender);
  auto& lane = static_cast<InboundLane&>(*std::exchange(sender.in, &no_lane));
  lane.peer = nullptr;
  if (lane.is_remote) {
    lane.signal.store(&InboundLane::never_set, std::memory_order_relaxed);
  } else {
    lane.close();
    lanes_held_by(sender.process).fetch_sub(1, std::memory_order_relaxed);
  }
  const auto heir = std::exchange(inbound->heir, std::nullopt);
  if (heir && !has_lane_here(*heir)) give(lane, *heir);
}

void answer_ring(const Peer& sender) {
  empty_lane_of(sender);
  static_cast<InboundLane&>(*sender.in).rdma->give_credit(sender.process);
}

/// We trust those on our node, who could write anywhere in the arena.
bool is_in_turn(const Peer& remote, Packet::Kind kind) {
  using enum Packet::Kind;
  if (kind > lane_rung || transport::main_endpoint->rdma_to(remote.process) == nullptr)
    return false;
  return kind == lane_given || kind == lane_recalled || kind == lane_credit ||
         remote.in != &no_lane;
}

}  // namespace

void start_lanes(std::string_view policy, std::size_t most) {
  inbound->policy = polling::make_policy(policy, *inbound);
  const std::size_t senders = transport::main_endpoint->has_rdma()
                                  ? static_cast<std::size_t>(job::size())
                                  : processes::local().size();
  inbound->polled.resize(std::min(most, senders - 1));
}

void stop_lanes() {
  inbound->polled_count = 0;
  lanes_held_by(processes::self()) = 0;
  inbound->policy.reset();
  inbound->ready_bits = {};
  inbound->lanes.clear();
}

void consider_for_lane(ProcessId sender) {
  // A guest may leave at any time, and a lane would have to be taken back first.
  if (processes::is_guest(sender)) return;
  if (!processes::is_local(sender) && transport::main_endpoint->rdma_to(sender) == nullptr) return;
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
  events::raise(events::Type::lane_recalled, idle->sender, sender);
  // It may be computing, and nobody waits for this.
  if (!idle->is_remote) transport::ring(idle->sender);
}

void on_lane_packet(ProcessId sender, const Packet& packet, ConstBytes payload) {
  Peer& peer = state->peers.find_or_add(sender);
  const bool is_local = processes::is_local(sender);
  if (!is_local && !is_in_turn(peer, packet.kind)) refuse_packet_from(sender);
  switch (packet.kind) {
    case Packet::Kind::lane_given:
      return is_local ? change_to_lane(peer, packet.token) : change_to_rdma_lane(peer, payload);
    case Packet::Kind::lane_rung: return answer_ring(peer);
    case Packet::Kind::lane_credit:
      if (peer.rdma_out) peer.rdma_out->add_credit(packet.token);  // or it has been recalled since
      break;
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
  bool has_taken = serve(*chosen);
  if (++inbound->visits % visits_between_sweeps == 0) {
    for (polling::Lane* const lane : lanes) {
      if (lane != chosen && lane->has_packet()) has_taken |= serve(*lane);
    }
  }
  return has_taken;
}

bool any_lane_has_packet() noexcept {
  return std::ranges::any_of(polled_lanes(), &polling::Lane::has_packet);
}

std::size_t lanes_given() noexcept { return inbound->lanes.size(); }

}  // namespace isomer::device

#include "mpi_device/rdma_lane.hpp"

#include <array>
#include <cstring>
#include <utility>

#include "mpi_device/arrival.hpp"
#include "transport/endpoints.hpp"

namespace isomer::device {
namespace {

/// A frame starts on a line. One that starts near the ring's end runs on past it.
constexpr std::size_t room_for(std::size_t payload) noexcept {
  return round_up(frame::size_for(payload), cache_line);
}

constexpr std::size_t ring_memory = lane_bytes + room_for(eager_limit);

// Credit comes back at half, so the other half must hold any one frame.
static_assert(room_for(eager_limit) <= lane_bytes / 2);

}  // namespace

RdmaLaneWriter::RdmaLaneWriter(ProcessId receiver, const transport::MemoryKey& ring)
    : receiver_(receiver),
      rdma_(*transport::main_endpoint->rdma_to(receiver)),
      ring_(rdma_.open(receiver, ring)) {}

bool RdmaLaneWriter::try_write(const Packet& packet, const layout::Buffer& payload) {
  if (sent_ - taken_ + room_for(payload.size) > lane_bytes) return false;
  frame::encode(rdma_.prepare(frame::size_for(payload.size)), packet, payload);
  rdma_.write_prepared({ring_, sent_ % lane_bytes});
  sent_ += room_for(payload.size);
  if (packet.kind != Packet::Kind::eager) urgent_until_ = sent_;
  return true;
}

void RdmaLaneWriter::add_credit(std::uint64_t bytes_taken) noexcept {
  taken_ = bytes_taken;
  awaits_answer_ = false;
}

/// The ring may overtake the write, and then the answer is not enough, and we ring again.
void RdmaLaneWriter::ring_if_slow(bool is_blocked) {
  if ((is_blocked || taken_ < urgent_until_) && !std::exchange(awaits_answer_, true))
    post_control(receiver_, Packet::Kind::lane_rung);
}

std::unique_ptr<RdmaLaneReader> RdmaLaneReader::try_make() try {
  const auto ring = std::make_shared<Ring>(Ring{arena::Block(ring_memory), nullptr});
  ring->registration = transport::network()->register_memory({ring->block.data(), ring_memory});
  if (!ring->registration) return nullptr;
  transport::hold_until_stopped(ring);  // a message that nobody receives may come after our end
  return std::unique_ptr<RdmaLaneReader>(new RdmaLaneReader(*ring));
} catch (const Error&) {
  return nullptr;
}

transport::MemoryKey RdmaLaneReader::key() const noexcept {
  return ring_.registration->key_from(ring_.block.data());
}

std::byte* RdmaLaneReader::next_frame() const noexcept {
  return ring_.block.data() + taken_ % lane_bytes;
}

bool RdmaLaneReader::try_take(ProcessId sender) {
  const std::optional header = peek();
  if (!header) return false;
  static std::array<std::byte, eager_limit> decoded;  // guarded by the progress lock
  if (header->payload_size > decoded.size()) refuse_packet_from(sender);
  const Bytes payload(decoded.data(), header->payload_size);
  if (!frame::try_decode_payload(next_frame(), payload)) return false;
  if (!is_well_formed_message(header->packet, payload) &&
      header->packet.kind != Packet::Kind::cancel)
    refuse_packet_from(sender);

  std::memset(next_frame(), 0, frame::size_for(payload.size()));
  taken_ += room_for(payload.size());
  if (taken_ - credited_ >= lane_bytes / 2) give_credit(sender);
  arrive(sender, header->packet, payload);
  return true;
}

void RdmaLaneReader::give_credit(ProcessId sender) {
  credited_ = taken_;
  post_control(sender, Packet::Kind::lane_credit, taken_);
}

}  // namespace isomer::device

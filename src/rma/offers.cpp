#include "rma/offers.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <unordered_map>

#include "model/tuning.hpp"
#include "platform/races_excused.hpp"
#include "progress/wait.hpp"
#include "rma/rdma_read.hpp"
#include "symmetric_heap/shared_place.hpp"
#include "transport/endpoints.hpp"
#include "util/immortal.hpp"
#include "util/recycling.hpp"

namespace isomer::rma {
namespace {

using transport::HandlerId;
using transport::main_endpoint;

/// What an offer needs besides, where RDMA is the carrier.
struct RdmaOffer {
  struct Piece {
    std::unique_ptr<Stage> stage;
    std::shared_ptr<transport::Registration> registration;
  };

  struct {
    ReadyToSend ready;
    transport::MemoryKey key;
  } announcement;
  std::shared_ptr<transport::Registration> registration;
  std::map<std::size_t, Piece> stages;  // by position; the puller has yet to read them
  bool can_stage = true;
};

/// From `offer` until its last piece has left.
struct OfferedBuffer final : transport::PendingSend {
  Step try_step() override;
  bool try_stage_piece();
  Step try_send_piece(PullHeader::Kind kind, std::size_t longest);

  ReadyToSend ready{};
  layout::Buffer data;
  Callback* done = nullptr;
  ProcessId puller = 0;
  std::size_t piece_size = 0;  // 0 until it is cleared to send
  std::size_t position = 0;
  Counter pieces_released;
  std::uint64_t pieces_lent = 0;
  std::unique_ptr<RdmaOffer> rdma;
};

struct Offers {
  Recycling<std::unordered_map<std::uint32_t, OfferedBuffer>> by_number;
  std::uint32_t last_number = 0;
};
Immortal<Offers> offers;

OfferedBuffer& offer_to(ProcessId puller, std::uint32_t number, bool is_cleared) {
  const auto found = offers->by_number.find(number);
  if (found == offers->by_number.end() || found->second.puller != puller ||
      (found->second.piece_size != 0) != is_cleared) {
    fail("refused rank {}'s pull of a buffer that was not offered", puller);
  }
  return found->second;
}

Callback& forget(OfferedBuffer& buffer) {
  buffer.rdma.reset();
  return *offers->by_number.remove(offers->by_number.find(buffer.ready.number)).done;
}

void release(OfferedBuffer& buffer) { forget(buffer).on_complete(); }

ConstBytes announce_by_rdma(OfferedBuffer& buffer) {
  RdmaOffer& rdma = *(buffer.rdma = std::make_unique<RdmaOffer>());
  const layout::Buffer& data = buffer.data;
  if (data.is_contiguous())
    rdma.registration = transport::network()->register_buffer({data.origin, data.size});
  if (!rdma.registration) return bytes_of(buffer.ready);
  buffer.ready.memory = ReadyToSend::Memory::registered;
  rdma.announcement = {buffer.ready, rdma.registration->key_from(data.origin)};
  return bytes_of(rdma.announcement);
}

OfferedBuffer::Step OfferedBuffer::try_step() {
  const std::size_t stages = rdma ? rdma->stages.size() : 0;
  if (position == data.size) {
    if (!pieces_released.has_reached(pieces_lent) || stages != 0) return Step::stalled;
    release(*this);
    return Step::finished;
  }
  // The same trade as for an eager message: a round trip, against two copies.
  if (rdma && rdma->can_stage && data.size - position > model::tuning().network_eager_limit) {
    if (stages == parts_read_at_once) return Step::stalled;
    if (try_stage_piece()) return Step::advanced;
  }
  return try_send_piece(PullHeader::Kind::piece, piece_size);
}

bool OfferedBuffer::try_stage_piece() {
  RdmaOffer::Piece piece{Stage::try_take(), nullptr};
  if (!piece.stage) return false;
  const Bytes room = piece.stage->bytes();
  piece.registration = transport::network()->register_buffer(room);
  rdma->can_stage = piece.registration != nullptr;
  if (!rdma->can_stage) return false;
  const std::size_t size = std::min(data.size - position, room.size());
  data.pack(position, room.first(size));
  transport::post({puller}, HandlerId::pull,
                  bytes_of(PullHeader{PullHeader::Kind::staged_piece, ready.number, size}),
                  bytes_of(piece.registration->key_from(room.data())));
  rdma->stages.emplace(position, std::move(piece));
  position += size;
  return true;
}

OfferedBuffer::Step OfferedBuffer::try_send_piece(PullHeader::Kind kind, std::size_t longest) {
  const PieceHeader header{{kind, ready.number, data.size}};
  const std::size_t size = std::min(
      {data.size - position, longest, data.is_contiguous() ? SIZE_MAX : transport::max_payload});
  transport::ActiveMessage piece{
      {puller}, HandlerId::pull, bytes_of(header), {data, position, size}, true};
  if (data.is_contiguous()) piece.payload_released = &pieces_released;
  if (main_endpoint->post(piece, transport::WhenFull::retry) != transport::PostResult::done)
    return Step::stalled;
  position += size;
  pieces_lent += data.is_contiguous() ? 1 : 0;
  return Step::advanced;
}

}  // namespace

ConstBytes offer(ProcessId puller, const layout::Buffer& data, bool owner_waits, Callback& done) {
  using enum ReadyToSend::Memory;
  while (offers->by_number.contains(++offers->last_number)) {
  }
  OfferedBuffer& added = *std::construct_at(&offers->by_number.find_or_add(offers->last_number));
  added.ready = {data.size, 0, offers->last_number, scattered, owner_waits};
  added.data = data;
  added.done = &done;
  added.puller = puller;
  if (data.size >= model::tuning().shortest_rdma_with_round_trip &&
      main_endpoint->rdma_to(puller) != nullptr) {
    return announce_by_rdma(added);
  }
  if (data.is_contiguous() && processes::is_local(puller)) {
    const auto place = find_shared(data.origin, data.size);
    added.ready.memory = place ? shared : contiguous;
    added.ready.address = place ? std::bit_cast<std::uint64_t>(*place) : address_of(data.origin);
  }
  return bytes_of(added.ready);
}

void send_leading_piece(std::uint32_t number) {
  // With no other offer, no piece is still to be sent that should come before this one, and the
  // puller has only one dropped piece to remember.
  if (offers->by_number.size() != 1 || is_oversubscribed()) return;
  OfferedBuffer& buffer = offers->by_number.begin()->second;
  const ProcessId puller = buffer.puller;
  if (buffer.ready.number != number || !buffer.ready.owner_waits ||
      buffer.ready.memory == ReadyToSend::Memory::shared || !processes::is_local(puller) ||
      puller == processes::self()) {
    return;
  }
  const std::size_t size = transport::piece_size(puller, buffer.data.size);
  if (size < buffer.data.size) buffer.try_send_piece(PullHeader::Kind::leading_piece, size);
}

Callback& withdraw_offer(ProcessId puller, std::uint32_t number) {
  return forget(offer_to(puller, number, false));
}

void answer_puller(ProcessId puller, const PullHeader& request) {
  const bool is_of_a_stage = request.kind == PullHeader::Kind::stage_read;
  OfferedBuffer& buffer = offer_to(puller, request.number, is_of_a_stage);
  if (is_of_a_stage) {
    if (buffer.rdma) buffer.rdma->stages.erase(request.size);
    return;
  }
  if (request.kind != PullHeader::Kind::clear_for_rest) buffer.position = 0;
  buffer.data.size = std::min<std::size_t>(buffer.data.size, request.size);
  if (buffer.position > buffer.data.size)
    fail("refused rank {}'s pull of less than it has", puller);
  if (buffer.data.size == 0) return release(buffer);
  buffer.piece_size = transport::piece_size(puller, buffer.data.size);
  transport::Backlog& backlog = main_endpoint->backlog();
  backlog.push({puller}, transport::Backlog::Queue::bulk_data, buffer);
  // A puller on this node rings for the rest if it needs it, and waits for the first pieces now.
  if (processes::is_local(puller)) return void(backlog.poll());
  if (!buffer.ready.owner_waits) main_engine.call_progress_thread();
}

void copy_own_offer(std::uint32_t number, const layout::Buffer& into) {
  const RacesExcused for_the_offering_thread;
  OfferedBuffer& source = offer_to(processes::self(), number, false);
  layout::copy(into, source.data);
  release(source);
}

void forget_offers() noexcept { *offers = {}; }

}  // namespace isomer::rma

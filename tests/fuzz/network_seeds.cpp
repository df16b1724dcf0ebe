#include "fuzz/network.hpp"
#include "mpi_device/packet.hpp"
#include "mpi_device/windows/target_side.hpp"
#include "rma/requests.hpp"
#include "transport/ucx/batch.hpp"

namespace fuzz::network {
namespace {

using isomer::address_of;
using isomer::device::Packet;
using isomer::device::Update;
using isomer::device::WindowRequest;
using isomer::layout::Run;
using isomer::matching::any_source;
using isomer::symmetric::Place;
using namespace isomer::rma;
using namespace isomer::transport;

template <class... Parts>
std::string joined(const Parts&... parts) {
  return (std::string(reinterpret_cast<const char*>(&parts), sizeof parts) + ...);
}

std::string filler(std::size_t size) {
  std::string bytes(size, '\1');
  return bytes;
}

std::string record(HandlerId handler, std::string message) {
  const RecordHeader header{static_cast<std::uint32_t>(message.size()), RecordHeader::Kind::message,
                            static_cast<std::uint16_t>(handler)};
  message.resize(isomer::round_up(message.size(), 8));
  return joined(header) + message;
}

std::string batch(const std::string& records, std::uint32_t number = 0) {
  const auto size = static_cast<BatchSize>(sizeof(BatchHeader) + records.size());
  return joined(size, BatchHeader{password, {0, peer}, 0, number}) + records;
}

template <class Header>
std::string access(const Header& header, std::size_t size = 0) {
  return record(HandlerId::rma_request, joined(header) + filler(size));
}

std::string reply(std::size_t size) {
  return record(HandlerId::rma_reply, joined(ReplyKind::data) + filler(size));
}

std::string packet(Packet::Kind kind, int tag, const std::string& payload = "", int source = peer) {
  return record(HandlerId::device,
                joined(Packet{{0, source, tag}, 0, kind}).substr(0, Packet::wire_size) + payload);
}

std::string notification(Place place, std::size_t size, int tag, int source = peer) {
  const auto header =
      isomer::notify::NotificationHeader::of({locked_window, {0, source, tag}}, place);
  return record(HandlerId::notification, joined(header) + filler(size));
}

std::string update(Place place, std::size_t size, Update how, const std::vector<Run>& runs = {}) {
  std::string message = joined(WindowRequest{place, size, how, WindowRequest::Kind::fetching_update,
                                             static_cast<std::uint32_t>(runs.size())});
  for (const Run& run : runs) message += joined(run);
  return record(HandlerId::window, message + filler(how.operand_size(size)));
}

/// These two spell out headers that are private to their handlers.
std::string pull_request(std::uint32_t key, std::uint64_t size) {
  return record(HandlerId::pull, joined(0, key, size));
}

std::string piece(std::uint32_t key, std::size_t size) {
  return record(HandlerId::pull, joined(1, key) + filler(isomer::cache_line - 8 + size));
}

}  // namespace

std::vector<Seed> seeds() {
  using enum Packet::Kind;
  using enum Update::Kind;
  const std::string offer =
      joined(ReadyToSend{memory_size, 0, 9, ReadyToSend::Memory::scattered, false});
  const Place attached{dynamic_window, address_of(&first_attached)};
  const auto first = static_cast<std::ptrdiff_t>(address_of(&first_attached));
  const auto gap = static_cast<std::ptrdiff_t>(address_of(&second_attached)) - first;
  const Atomic add{1, 0, AtomicOp::add, 8};
  return {
      {"Puts", batch(access(PutRequest{RequestKind::put, {heap, 60}}, 4) +
                     access(LongPutRequest{{RequestKind::long_put, attached}}, 64) +
                     access(BlocksRequest{RequestKind::put_blocks, {heap, 56}, {8, 3, -16}}, 24))},
      {"Gets", batch(access(BlocksRequest{RequestKind::get, {constants, 0}, {4, 8, 8}}) +
                     access(BlocksRequest{RequestKind::get, {locked_window, 0}, {64}}) +
                     access(RequestKind::confirm))},
      {"Atomics", batch(access(AtomicRequest{RequestKind::fetching_atomic, {heap, 8}, add}) +
                        access(AtomicRequest{RequestKind::atomic, {locked_window + 1, 0}, add}))},
      {"RepliesOutOfOrder", batch(reply(16), 1) + batch(reply(8), 0)},
      {"Pull", batch(pull_request(offered_key, memory_size))},
      {"Notifications",
       batch(notification({locked_window, 8}, 8, early_tag) + notification({heap, 0}, 8, 5) +
             notification({}, 0, 6) + notification({}, 0, late_tag))},
      {"Updates", batch(update({locked_window, 0}, 6, {reduce, 2, 0, 1}) +
                        update({hardware_window, 48}, 16, {reduce, 8}) +
                        update({hardware_window, 0}, 4, {compare_and_swap, 4}) +
                        update(attached, 64, {read}))},
      {"ScatteredUpdates", batch(update({locked_window, 0}, 12, {replace}, {{0, 4, 3, 30}}) +
                                 update({hardware_window, 0}, 16, {reduce, 8}, {{56, 8, 2, -8}}) +
                                 update(attached, 16, {read, 8}, {{first, 8, 2, gap}}))},
      {"FindAttachment",
       batch(record(
           HandlerId::window,
           joined(WindowRequest{attached, 8, {read}, WindowRequest::Kind::find_attachment, 0})))},
      {"ShortMessages", batch(packet(eager, early_tag, filler(80)) + packet(eager, 5, filler(40)) +
                              packet(eager, 6) + packet(eager_synchronous, late_tag, filler(8)))},
      {"LongMessages", batch(packet(rendezvous, early_tag, offer) + piece(9, 24) + piece(9, 40) +
                             packet(rendezvous, late_tag, offer))},
      {"Budgets", batch(packet(over_budget, 0) + packet(under_budget, 0))},

      {"RecordLongerThanItsBatch", batch(access(RequestKind::confirm).substr(0, 12)), "malformed"},
      {"PutPastTheEnd", batch(access(PutRequest{RequestKind::put, {heap, 61}}, 4)), "outside"},
      {"PutToAConstant", batch(access(PutRequest{RequestKind::put, {constants, 0}}, 4)), "outside"},
      {"PieceThatIsTooLong", batch(packet(rendezvous, early_tag, offer) + piece(9, 65)),
       "not asked for"},
      {"PacketCutShort", batch(record(HandlerId::device, filler(8))), "of only 8 bytes"},
      {"OfferCutShort", batch(packet(rendezvous, early_tag, filler(8))), "malformed packet"},
      {"UnexpectedOfferThatIsTooLong", batch(packet(rendezvous, late_tag, filler(40))),
       "malformed packet"},
      {"UnknownPacket", batch(packet(Packet::Kind{99}, 0)), "malformed packet"},
      {"LaneGivenByAnotherNode", batch(packet(lane_given, 0)), "malformed packet"},
      {"LaneRecalledByAnotherNode", batch(packet(lane_recalled, 0)), "malformed packet"},
      {"LaneOpenedByAnotherNode", batch(packet(lane_opened, 0)), "malformed packet"},
      {"MessageWithAWildcard", batch(packet(eager, late_tag, "", any_source)), "malformed packet"},
      {"NotificationWithAWildcard", batch(notification({}, 0, late_tag, any_source)), "wildcard"},
      {"UpdateOfPartOfAWord", batch(update({hardware_window, 56}, 5, {replace, 8})),
       "outside a window"},
      {"RunOfPartsOfWords", batch(update({hardware_window, 0}, 8, {replace, 8}, {{48, 4, 2, 8}})),
       "outside a window"},
      {"EndlessRunOfEmptyBlocks",
       batch(update({hardware_window, 0}, 0, {read, 8}, {{0, 0, std::size_t{1} << 60, 0}})),
       "outside a window"},
  };
}

}  // namespace fuzz::network

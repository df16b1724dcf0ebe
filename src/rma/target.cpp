// The target's side of rma/requests.hpp.
#include <array>

#include "platform/copy.hpp"
#include "rma/exposure.hpp"
#include "rma/keys.hpp"
#include "rma/requests.hpp"
#include "transport/active_message.hpp"
#include "transport/endpoint.hpp"
#include "transport/shm/stores.hpp"

namespace isomer::rma {
namespace {

using symmetric::Access;
using transport::Address;
using transport::max_payload;
using transport::take_header;

std::byte* first_block(Address origin, const BlocksRequest& request, Access access) {
  const auto extent = extent_of(request.blocks);
  if (!extent || request.blocks.size == 0 || request.blocks.packed_size() > max_payload) {
    fail("refused an access from rank {} to {} blocks of {} bytes", origin.process,
         request.blocks.count, request.blocks.size);
  }
  symmetric::Place lowest = request.first;
  lowest.offset -= extent->lead;
  std::byte* const start = reach_for(origin.process, lowest, extent->size, access);
  return start != nullptr ? start + extent->lead : nullptr;
}

void serve_put(Address origin, ConstBytes message) {
  const auto request = take_header<PutRequest>(message);
  if (request.kind == RequestKind::long_put)
    take_header<decltype(LongPutRequest::padding)>(message);
  std::byte* const start = reach_for(origin.process, request.place, message.size(), Access::write);
  if (start != nullptr) transport::read_written({start, message.size()}, 0, message);
}

void serve_put_blocks(Address origin, ConstBytes message) {
  const auto request = take_header<BlocksRequest>(message);
  const Blocks& blocks = request.blocks;
  std::byte* const first = first_block(origin, request, Access::write);
  if (first == nullptr) return;
  if (message.size() != blocks.packed_size()) {
    fail("refused {} bytes from rank {} for blocks of {}", message.size(), origin.process,
         blocks.packed_size());
  }
  const auto packed = static_cast<std::ptrdiff_t>(blocks.size);
  copy_strided(first, message.data(), {blocks.size, blocks.count, blocks.stride, packed});
}

void serve_get(Address origin, ConstBytes message) {
  const auto request = take_header<BlocksRequest>(message);
  const Blocks& blocks = request.blocks;
  const std::byte* const first = first_block(origin, request, Access::read);
  if (first == nullptr) return refuse_to_reply(origin);
  if (blocks.count == 1) return reply(origin, {first, blocks.size});
  static std::array<std::byte, max_payload> stage;  // guarded by the progress lock
  const auto packed = static_cast<std::ptrdiff_t>(blocks.size);
  copy_strided(stage.data(), first, {blocks.size, blocks.count, packed, blocks.stride});
  reply(origin, {stage.data(), blocks.packed_size()});
}

void serve_atomic(Address origin, ConstBytes message) {
  const auto request = take_header<AtomicRequest>(message);
  const Atomic& atomic = request.atomic;
  if (atomic.op > AtomicOp::maximum || (atomic.width != 4 && atomic.width != 8) ||
      (request.place.offset & (atomic.width - 1U)) != 0) {
    fail("refused a malformed atomic operation from rank {}", origin.process);
  }
  const Access access = atomic.op == AtomicOp::fetch ? Access::read : Access::write;
  std::byte* const word = reach_for(origin.process, request.place, atomic.width, access);
  std::uint64_t previous = 0;
  if (word != nullptr) apply(atomic, word, &previous);
  if (request.kind != RequestKind::fetching_atomic) return;
  word != nullptr ? reply(origin, bytes_of(previous).first(atomic.width)) : refuse_to_reply(origin);
}

void serve_key(Address origin, ConstBytes message) {
  const auto request = take_header<BlocksRequest>(message);
  reply(origin, bytes_of(key_for_peer(request.first, request.blocks.size)));
}

}  // namespace

void serve_request(Address origin, ConstBytes request) {
  ConstBytes rest = request;
  switch (take_header<RequestKind>(rest)) {
    case RequestKind::put:
    case RequestKind::long_put: return serve_put(origin, request);
    case RequestKind::put_blocks: return serve_put_blocks(origin, request);
    case RequestKind::get: return serve_get(origin, request);
    case RequestKind::atomic:
    case RequestKind::fetching_atomic: return serve_atomic(origin, request);
    case RequestKind::confirm: return reply(origin, {});
    case RequestKind::key: return serve_key(origin, request);
  }
  fail("refused an unknown kind of access from rank {}", origin.process);
}

void post_untracked_atomic(ProcessId process, symmetric::Place place, const Atomic& atomic) {
  transport::post({process}, transport::HandlerId::rma_request,
                  bytes_of(AtomicRequest{RequestKind::atomic, place, atomic}));
}

}  // namespace isomer::rma

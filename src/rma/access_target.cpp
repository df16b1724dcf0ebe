#include <array>

#include "platform/copy.hpp"
#include "rma/access.hpp"
#include "rma/channel.hpp"
#include "rma/exposure.hpp"
#include "rma/message.hpp"
#include "rma/node/handover.hpp"

namespace isomer::rma {
namespace {

using symmetric::Access;

std::byte* first_block(int origin, const BlocksAccess& request, Access access) {
  const auto extent = extent_of(request.blocks);
  if (!extent || request.blocks.size == 0 || request.blocks.packed_size() > max_payload) {
    fail("refused an access from rank {} to {} blocks of {} bytes", origin, request.blocks.count,
         request.blocks.size);
  }
  symmetric::Place lowest = request.first;
  lowest.offset -= extent->lead;
  std::byte* const start = reach_for(origin, lowest, extent->size, access);
  return start != nullptr ? start + extent->lead : nullptr;
}

void serve_put(int origin, ConstBytes message) {
  const auto request = take_header<PutAccess>(message);
  if (request.kind == AccessKind::long_put) take_header<decltype(LongPutAccess::padding)>(message);
  std::byte* const start = reach_for(origin, request.place, message.size(), Access::write);
  if (start != nullptr) unpack_handed({start, message.size()}, 0, message);
}

void serve_put_blocks(int origin, ConstBytes message) {
  const auto request = take_header<BlocksAccess>(message);
  const Blocks& blocks = request.blocks;
  std::byte* const first = first_block(origin, request, Access::write);
  if (first == nullptr) return;
  if (message.size() != blocks.packed_size()) {
    fail("refused {} bytes from rank {} for blocks of {}", message.size(), origin,
         blocks.packed_size());
  }
  const auto packed = static_cast<std::ptrdiff_t>(blocks.size);
  copy_strided(first, message.data(), {blocks.size, blocks.count, blocks.stride, packed});
}

void serve_get(int origin, ConstBytes message) {
  const auto request = take_header<BlocksAccess>(message);
  const Blocks& blocks = request.blocks;
  const std::byte* const first = first_block(origin, request, Access::read);
  if (first == nullptr) return refuse_to_answer(origin);
  if (blocks.count == 1) return answer(origin, {first, blocks.size});
  static std::array<std::byte, max_payload> stage;  // guarded by the progress lock
  const auto packed = static_cast<std::ptrdiff_t>(blocks.size);
  copy_strided(stage.data(), first, {blocks.size, blocks.count, packed, blocks.stride});
  answer(origin, {stage.data(), blocks.packed_size()});
}

void serve_atomic(int origin, ConstBytes message) {
  const auto request = take_header<AtomicAccess>(message);
  const Atomic& atomic = request.atomic;
  if (atomic.op > AtomicOp::maximum || (atomic.width != 4 && atomic.width != 8) ||
      (request.place.offset & (atomic.width - 1U)) != 0) {
    fail("refused a malformed atomic operation from rank {}", origin);
  }
  const Access access = atomic.op == AtomicOp::fetch ? Access::read : Access::write;
  std::byte* const word = reach_for(origin, request.place, atomic.width, access);
  std::uint64_t previous = 0;
  if (word != nullptr) apply(atomic, word, &previous);
  if (request.kind != AccessKind::fetching_atomic) return;
  word != nullptr ? answer(origin, bytes_of(previous).first(atomic.width))
                  : refuse_to_answer(origin);
}

}  // namespace

void serve_access(int origin, ConstBytes request) {
  ConstBytes rest = request;
  switch (take_header<AccessKind>(rest)) {
    case AccessKind::put:
    case AccessKind::long_put: return serve_put(origin, request);
    case AccessKind::put_blocks: return serve_put_blocks(origin, request);
    case AccessKind::get: return serve_get(origin, request);
    case AccessKind::atomic:
    case AccessKind::fetching_atomic: return serve_atomic(origin, request);
    case AccessKind::confirm: return answer(origin, {});
    case AccessKind::answer:
    case AccessKind::refusal: break;
  }
  fail("refused an unknown kind of access from rank {}", origin);
}

}  // namespace isomer::rma

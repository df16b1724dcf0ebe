#include "mpi_device/windows/target_side.hpp"

#include <algorithm>
#include <typeinfo>
#include <vector>

#include "mpi_device/windows/misuse.hpp"
#include "progress/engine.hpp"
#include "rma/keys.hpp"
#include "rma/requests.hpp"
#include "symmetric_heap/shared_place.hpp"
#include "transport/active_message.hpp"
#include "transport/endpoint.hpp"
#include "util/small_array.hpp"

namespace isomer::device {
namespace {

bool has_attached(const TargetSide& side, std::uint64_t start, std::size_t size) noexcept {
  return is_attached(start, size,
                     [&](std::uint64_t byte) { return side.attachments().find(byte, 1); });
}

bool has_attached_blocks(const TargetSide& side, const layout::Run& run) noexcept {
  auto start = static_cast<std::uint64_t>(run.offset);
  for (std::size_t left = run.count; left != 0; --left) {
    if (!has_attached(side, start, run.block)) return false;
    start += static_cast<std::uint64_t>(run.stride);
  }
  return true;
}

/// Hardware updates whole words, and would overrun a part of one.
bool splits_a_word(const Updater& updater, std::size_t size) noexcept {
  return updater.has_word_elements() && (size & (updater.update.element_size - 1U)) != 0;
}

}  // namespace

TargetSide::TargetSide(std::optional<Bytes> memory, bool updates_in_hardware)
    : memory_(memory), updates_in_hardware_(updates_in_hardware), control_block_(sizeof(Control)) {
  words_.control = reinterpret_cast<Control*>(control_block_.data());
  const ProgressGuard guard;
  region_ = rma::expose(*this);
  control_region_ = rma::expose(words_);
  notifications_.emplace(region_, memory.value_or(Bytes{}));
  transport::set_handler(transport::HandlerId::window, handle);
}

TargetSide::~TargetSide() {
  const ProgressGuard guard;
  notifications_.reset();
  rma::withdraw(control_region_);
  rma::withdraw(region_);
}

TargetInfo TargetSide::describe() const noexcept {
  const Bytes memory = memory_.value_or(Bytes{});
  return {address_of(memory.data()),
          memory.size(),
          1,
          std::nullopt,
          0,
          control_block_.offset(),
          region_,
          control_region_};
}

void TargetSide::meet(const TargetTable& targets, const WindowMembers& members) {
  const ProgressGuard guard;
  targets_ = &targets;
  members_ = &members;
}

void TargetSide::attach(Bytes memory) {
  const Attachment added{address_of(memory.data()), memory.size(),
                         find_shared(memory.data(), memory.size())};
  const ProgressGuard guard;
  if (const Attachment* const other = attachments_.find_overlap(added)) {
    fail(Misuse::Kind::attachment, "the {} bytes at {:#x} overlap the {} attached at {:#x}",
         added.size, added.address, other->size, other->address);
  }
  attachments_.add(added);
}

void TargetSide::detach(const void* start) {
  const ProgressGuard guard;
  const OffsetRange before = registrable_around(address_of(start));
  if (!attachments_.remove(address_of(start))) {
    fail(Misuse::Kind::attachment, "no attached memory starts at {}", start);
  }
  // What was removed may have been an empty one at the same address.
  if (attachments_.find(address_of(start), 1) == nullptr) rma::unregister(region_, before);
  ++words_.control->detachments;
}

std::byte* TargetSide::ControlWords::resolve(std::uint64_t offset, std::size_t size) noexcept {
  const bool is_lock = fits(offset, size, offsetof(Control, updating));
  return is_lock ? reinterpret_cast<std::byte*>(control) + offset : nullptr;
}

void TargetSide::ControlWords::on_refused(ProcessId origin) {
  isomer::fail("refused an access from rank {} outside a window's locks", origin);
}

std::byte* TargetSide::resolve(std::uint64_t offset, std::size_t size) noexcept {
  if (memory_) return fits(offset, size, memory_->size()) ? memory_->data() + offset : nullptr;
  return has_attached(*this, offset, size) ? reinterpret_cast<std::byte*>(offset) : nullptr;
}

OffsetRange TargetSide::registrable_around(std::uint64_t offset) const noexcept {
  if (memory_) return {0, memory_->size()};
  const Attachment* const found = attachments_.find(offset, 1);
  return found != nullptr ? OffsetRange{found->address, found->address + found->size}
                          : OffsetRange{};
}

/// Origins check their accesses, so this comes only of memory detached since they last asked.
void TargetSide::on_refused(ProcessId origin) {
  const int member = members_ != nullptr ? members_->processes.find(origin) : -1;
  if (memory_ || member < 0) {
    isomer::fail("refused an access from rank {} outside a window", origin);
  }
  // Either way, the origin has this before it can see the access complete.
  const TargetInfo& offender = (*targets_)[member];
  const rma::Atomic refusal{static_cast<std::uint64_t>(members_->own) + 1, 0, rma::AtomicOp::set,
                            sizeof(Control::refuser)};
  if (processes::is_local(origin)) {
    return rma::apply(refusal, &arena::object_at<Control>(origin, offender.control)->refuser,
                      nullptr);
  }
  rma::post_untracked_atomic(origin, {offender.control_region, offsetof(Control, refuser)},
                             refusal);
}

void TargetSide::handle(transport::Address origin, ConstBytes message) {
  const auto request = transport::take_header<WindowRequest>(message);
  rma::ExposedRegion* const exposure = rma::exposed_region(request.place.region);
  if (exposure == nullptr || typeid(*exposure) != typeid(TargetSide)) {
    isomer::fail("refused an access from rank {} to no window", origin.process);
  }
  auto* const self = static_cast<TargetSide*>(exposure);

  if (request.kind == WindowRequest::Kind::find_attachment) {
    const Attachment* const found = self->attachments_.find(request.place.offset, request.size);
    return rma::reply(origin, bytes_of(found != nullptr ? *found : Attachment{}));
  }
  const bool fetches = request.kind == WindowRequest::Kind::fetching_update;
  const Scratch previous(fetches ? std::min<std::size_t>(request.size, transport::max_payload) : 0);
  if (!self->try_update(request, message, fetches ? previous.data() : nullptr)) {
    self->on_refused(origin.process);
    if (fetches) rma::refuse_to_reply(origin);
  } else if (fetches) {
    rma::reply(origin, previous.bytes());
  }
}

bool TargetSide::try_update(const WindowRequest& request, ConstBytes rest, std::byte* previous) {
  const Update& update = request.update;
  const std::size_t runs_size = request.run_count * sizeof(layout::Run);
  if (request.size > transport::max_payload || update.kind > Update::Kind::reduce ||
      update.element_size == 0 || rest.size() != runs_size + update.operand_size(request.size)) {
    return false;
  }
  Updater updater{*words_.control, updates_in_hardware_, update, {}};
  if (update.kind == Update::Kind::reduce) {
    updater.reduction = reduction_named(update.operation, update.type);
    if (updater.reduction.element_size != update.element_size) return false;
  }
  if (splits_a_word(updater, request.size)) return false;
  if (request.run_count == 0) {
    std::byte* const start = resolve(request.place.offset, request.size);
    if (start != nullptr) updater.apply({start, request.size}, rest.data(), previous);
    return start != nullptr;
  }

  // Offsets arrive as places, and become addresses once they are checked.
  std::vector<layout::Run> runs(request.run_count);
  std::memcpy(runs.data(), rest.data(), runs_size);
  std::size_t unclaimed = request.size;
  for (layout::Run& run : runs) {
    const rma::Blocks blocks{run.block, run.count, run.stride};
    const auto extent = rma::extent_of(blocks);
    if (!extent || run.block == 0 || splits_a_word(updater, run.block) ||
        __builtin_sub_overflow(unclaimed, blocks.packed_size(), &unclaimed)) {
      return false;
    }
    const std::byte* const lowest =
        resolve(static_cast<std::uint64_t>(run.offset) - extent->lead, extent->size);
    if (lowest != nullptr) {
      run.offset = static_cast<std::ptrdiff_t>(address_of(lowest) + extent->lead);
    } else if (!has_attached_blocks(*this, run)) {  // the gaps between them need not be attached
      return false;
    }
  }
  if (unclaimed == 0) updater.apply(0, runs, request.size, rest.data() + runs_size, previous);
  return unclaimed == 0;
}

}  // namespace isomer::device

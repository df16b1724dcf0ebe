#include "mpi_device/windows/window.hpp"

#include <vector>

#include "checks/enabled.hpp"
#include "diagnostics/statistics.hpp"
#include "mpi_device/windows/misuse.hpp"
#include "progress/engine.hpp"
#include "rma/requests.hpp"
#include "strict/enabled.hpp"
#include "symmetric_heap/arena.hpp"
#include "symmetric_heap/shared_place.hpp"

namespace isomer::device {

TargetInfo Window::describe(const TargetSide& side, const LocalPart& own) noexcept {
  TargetInfo member = side.describe();
  member.unit = own.unit;
  member.shared = own.shared;
  member.host = own.host;
  return member;
}

Window::Window(WindowMembers members, const LocalPart& own,
               const std::function<TargetTable(const TargetInfo&)>& share)
    : members_(std::move(members)),
      member_count_(static_cast<unsigned>(members_.processes.size())),
      is_dynamic_(!own.memory),
      updates_in_hardware_(own.updates_in_hardware),
      own_side_(own.memory, own.updates_in_hardware),
      check_(checks::enabled ? std::make_unique<WindowCheck>(*this) : nullptr),
      targets_(share(describe(own_side_, own))),
      // A target reports a refusal, which only a dynamic window has, to the main endpoint.
      // Delayed notifications keep their order, whichever thread carries them out.
      contexts_(!is_dynamic_ && !strict::enabled, targets_.keys(is_dynamic_)) {
  own_side_.meet(targets_, members_);
  int first = 0;
  int end = member_count();
  while (!processes::is_local(process_of(first))) ++first;
  while (!processes::is_local(process_of(end - 1))) --end;
  first_neighbour_ = static_cast<unsigned>(first);
  neighbour_count_ = static_cast<unsigned>(end - first);
  neighbours_ = std::make_unique<Neighbour[]>(neighbour_count_);

  const bool has_fast_paths = !statistics::is_on() && !checks::enabled;
  for (int index = first; index < end; ++index) {
    if (!processes::is_local(process_of(index))) continue;
    const TargetInfo& other = targets_[index];
    Neighbour& near = *neighbour(index);
    near.unit = other.unit;
    near.control = arena::object_at<Control>(process_of(index), other.control);
    if (index == members_.own) {
      near.base = own.memory.value_or(Bytes{}).data();
    } else if (other.shared) {
      near.base = own.map(*other.shared, other.size, process_of(other.host));
    }
    near.mapped_size = near.base != nullptr && has_fast_paths ? other.size : 0;
  }
  if (has_fast_paths) placeable_count_ = member_count_;
}

Location Window::locate(const TargetBuffer& target) {
  const TargetInfo& owner = targets_[target.member];
  std::int64_t origin = 0;
  std::int64_t lowest = 0;
  if (__builtin_mul_overflow(target.displacement, owner.unit, &origin) ||
      __builtin_add_overflow(origin, target.lowest, &lowest) ||
      (!is_dynamic_ && !fits(static_cast<std::size_t>(lowest), target.span, owner.size))) {
    fail(Misuse::Kind::range,
         "the {} bytes at displacement {} (in units of {}) are not within the {} of rank {}'s "
         "window",
         target.span, target.displacement, owner.unit, owner.size, target.member);
  }
  const std::int64_t offset = target.layout != nullptr ? origin : lowest;
  Location location{process_of(target.member),
                    {owner.region, static_cast<std::uint64_t>(offset)},
                    offset,
                    std::nullopt};
  if (is_dynamic_) {
    locate_attached(target, static_cast<std::uint64_t>(lowest), location);
  } else if (is_mapped(target.member)) {
    location.mapped =
        address_of(neighbour(target.member)->base) + static_cast<std::uintptr_t>(offset);
  }
  return location;
}

void Window::locate_attached(const TargetBuffer& target, std::uint64_t lowest, Location& location) {
  const auto address = static_cast<std::uint64_t>(location.offset);
  const auto holder_of = [&](std::uint64_t byte) {
    return find_attachment(target.member, byte, 1);
  };
  const auto require_attached = [&](std::uint64_t start, std::size_t size) {
    if (is_attached(start, size, holder_of)) return;
    fail(Misuse::Kind::range, "the {} bytes at {:#x} are not attached to rank {}'s window", size,
         start, target.member);
  };
  if (const auto whole = find_attachment(target.member, lowest, target.span)) {
    if (target.member == members_.own) {
      location.mapped = address;
    } else if (whole->shared && processes::is_local(location.process)) {
      const std::byte* const start = map_shared(*whole->shared, whole->size, location.process);
      if (start != nullptr) location.mapped = address_of(start) + (address - whole->address);
    }
    return;
  }

  // An access may reach into several attachments, and then goes by messages.
  location.is_split = true;
  if (target.layout == nullptr) return require_attached(lowest, target.span);
  std::vector<layout::Run> runs;
  target.layout->list_runs(0, target.size, runs);
  for (const layout::Run& run : runs) {
    for (std::size_t block = 0; block < run.count; ++block) {
      const std::uint64_t start = address + static_cast<std::uint64_t>(run.offset) +
                                  block * static_cast<std::uint64_t>(run.stride);
      require_attached(start, run.block);
    }
  }
}

std::optional<Attachment> Window::find_attachment(int member, std::uint64_t address,
                                                  std::size_t size) {
  const auto copy_of = [](const Attachment* found) {
    return found != nullptr ? std::optional(*found) : std::nullopt;
  };
  if (member == members_.own) {
    const ProgressGuard guard;
    return copy_of(own_side_.attachments().find(address, size));
  }
  // A rank on another node checks each access itself, so what we know of it may be stale.
  const Control* const control = control_of(member);
  const std::uint32_t detachments = control != nullptr ? control->detachments.load() : 0;
  {
    const std::lock_guard guard(known_mutex_);
    KnownAttachments& known = known_[member];
    if (std::exchange(known.detachments, detachments) != detachments) known.attachments.clear();
    if (const Attachment* const found = known.attachments.find(address, size)) return *found;
  }
  const WindowRequest request{
      {targets_[member].region, address}, size, {}, WindowRequest::Kind::find_attachment, 0};
  Attachment found{};
  contexts_.main().ask(process_of(member), transport::HandlerId::window, bytes_of(request), {},
                       writable_bytes_of(found), rma::Ready::on_return);
  if (!found.holds(address, size)) return std::nullopt;
  const std::lock_guard guard(known_mutex_);
  known_[member].attachments.add(found);
  return found;
}

void Window::notify(int member, int tag) {
  if (check_) check_->add_notification(member, tag);
  notify(member, tag, {targets_[member].region, 0}, {});
}

void Window::notify(int member, Notice kind) {
  notify::send(contexts_.main(), process_of(member),
               notification(kind, 0, {targets_[member].region, 0}));
}

void Window::send_to_control(int member, std::size_t offset, rma::AtomicOp op,
                             std::uint64_t operand, std::uint64_t* previous,
                             std::uint64_t expected) {
  contexts_.main().atomic({process_of(member), {targets_[member].control_region, offset}},
                          {operand, expected, op, sizeof operand}, previous, rma::Ready::on_return);
}

void Window::look_for_refusals() {
  std::uint64_t* const word = &own_side_.control().refuser;
  if (rma::apply<std::uint64_t>(rma::AtomicOp::fetch, word, 0, 0) == 0) return;
  const std::uint64_t refuser = rma::apply<std::uint64_t>(rma::AtomicOp::swap, word, 0, 0);
  if (refuser == 0) return;  // another thread reports it
  const std::lock_guard guard(known_mutex_);
  known_.clear();
  fail(Misuse::Kind::range, "rank {} refused an access to memory that it has detached",
       refuser - 1);
}

}  // namespace isomer::device

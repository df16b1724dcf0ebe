#include "mpi/windows/transfer.hpp"

#include <algorithm>

#include "mpi/calls/arguments.hpp"
#include "mpi/windows/delayed.hpp"
#include "mpi_device/windows/operations.hpp"
#include "strict/enabled.hpp"

namespace isomer::mpi {

std::optional<device::TargetBuffer> checked_target(Window& window, const TargetData& target) {
  const std::size_t count = checked_count(target.count);
  const Datatype& type = datatype_of(target.type);
  if (!type.is_committed()) fail(MPI_ERR_TYPE, "{} has not been committed", type.label());
  if (window.checked_rank(target.rank) == MPI_PROC_NULL) return std::nullopt;
  if (target.displacement < 0 && !window.memory.is_dynamic()) {
    fail(MPI_ERR_DISP, "displacement {} is negative", target.displacement);
  }
  window.epochs.require_access(target.rank);

  const Shape& shape = type.shape();
  MPI_Count size = 0;
  MPI_Count last = 0;  // where the last element lies, which may be before the first
  MPI_Count span = 0;
  if (__builtin_mul_overflow(count, shape.size, &size) ||
      __builtin_mul_overflow(std::max<std::size_t>(count, 1) - 1, shape.extent, &last) ||
      __builtin_add_overflow(std::abs(last), shape.true_extent, &span)) {
    fail(MPI_ERR_COUNT, "{} elements of {} do not fit in memory", count, type.label());
  }
  return device::TargetBuffer{target.rank,
                              target.displacement,
                              static_cast<std::size_t>(size),
                              type.layout(),
                              shape.true_lower_bound + std::min<MPI_Count>(last, 0),
                              static_cast<std::size_t>(span)};
}

std::size_t fitting(std::size_t sent, std::size_t room, const char* receiver) {
  if (sent > room) fail(MPI_ERR_TRUNCATE, "{} bytes do not fit the {}'s {}", sent, receiver, room);
  return sent;
}

namespace {

/// Nothing can be wrong with such an access but its epoch. It may lie past the window's end.
bool is_plainly_empty(const Window& window, const OriginData& origin, const TargetData& target) {
  std::size_t size = 0;
  return target.count == 0 && is_same_plain_buffer(origin, target, size) && target.rank >= 0 &&
         target.rank < window.memory.member_count() && target.displacement >= 0;
}

Access::Kind kind_of(std::optional<int> tag) noexcept {
  return tag ? Access::Kind::notified : Access::Kind::transfer;
}

[[gnu::noinline]] void put_in_general(Window& window, OriginData origin, TargetData target,
                                      std::optional<int> tag, Form form = Form::plain) {
  const layout::Buffer data = buffer_of(origin.address, origin.count, origin.type);
  auto to = checked_target(window, target);
  if (!to) return;
  to->size = fitting(data.size, to->size, "target");
  const auto carry_out = [&memory = window.memory, to = *to, tag](const layout::Buffer& source) {
    tag ? device::put_and_notify(memory, source, to, *tag) : device::put(memory, source, to);
  };
  if (!strict::enabled ||
      !try_delay(window, {kind_of(tag), form, *to, target.type, {data, origin.type}}, carry_out))
    carry_out(data);
}

[[gnu::noinline]] bool get_in_general(Window& window, OriginData origin, TargetData target,
                                      std::optional<int> tag, Form form = Form::plain) {
  layout::Buffer into = buffer_of(origin.address, origin.count, origin.type);
  const auto from = checked_target(window, target);
  if (!from) return false;
  into.size = fitting(from->size, into.size, "origin");
  const auto carry_out = [&memory = window.memory, into, from = *from,
                          tag](const layout::Buffer& /*no_source*/) {
    const bool is_pending =
        device::get(memory, into, from, tag ? rma::Next::signal : rma::Next::anything);
    if (tag) memory.notify(from.member, *tag);
    return is_pending;
  };
  return (strict::enabled &&
          try_delay(window, {kind_of(tag), form, *from, target.type, {}, {into, origin.type}},
                    carry_out)) ||
         carry_out({});
}

}  // namespace

void put(Window& window, const OriginData& origin, const TargetData& target, Form form) {
  std::size_t size = 0;
  symmetric::Place place{};
  if (is_plainly_empty(window, origin, target)) return window.epochs.require_access(target.rank);
  if (!is_one_message(window, origin, target, size, place)) {
    return put_in_general(window, origin, target, {}, form);
  }
  device::put_unmapped(window.memory, bytes_at(origin.address, size), target.rank, place);
}

void put_then_notify(Window& window, const OriginData& origin, const TargetData& target, int tag) {
  std::size_t size = 0;
  std::byte* const mapped = try_map_plain(window, origin, target, size);
  if (mapped == nullptr) return put_in_general(window, origin, target, tag);
  rma::put({mapped}, bytes_at(origin.address, size));
  window.memory.notify(target.rank, tag);
}

bool get(Window& window, const OriginData& origin, const TargetData& target, std::optional<int> tag,
         Form form) {
  std::size_t size = 0;
  symmetric::Place place{};
  if (tag || !is_one_message(window, origin, target, size, place)) {
    return get_in_general(window, origin, target, tag, form);
  }
  device::get_unmapped(window.memory, {Datatype::displaced(origin.address, 0), size}, target.rank,
                       place);
  return true;
}

}  // namespace isomer::mpi

// The cores of the one-sided calls: fast paths for plain types, on mapped memory or in one
// message, and a general path.
#pragma once

#include "mpi/datatypes/predefined.hpp"
#include "mpi/operations/operation.hpp"
#include "mpi/windows/window.hpp"

namespace isomer::mpi {

struct OriginData {
  const void* address;
  MPI_Count count;
  MPI_Datatype type;
};

/// Whether a call has a request, which then says when its buffers are the program's again.
enum class Form : bool { plain, with_request };

struct TargetData {
  int rank;
  MPI_Aint displacement;
  MPI_Count count;
  MPI_Datatype type;
};

[[gnu::always_inline]] inline bool is_same_plain_buffer(OriginData origin, TargetData target,
                                                        std::size_t& size) noexcept {
  return origin.type == target.type && origin.count == target.count &&
         is_plain_buffer(origin.address, origin.count, origin.type, size);
}

/// Where the target is mapped, if both sides are the same plain buffer and the access is in order.
[[gnu::always_inline]] inline std::byte* try_map_plain(const Window& window, OriginData origin,
                                                       TargetData target, std::size_t& size) {
  if (!is_same_plain_buffer(origin, target, size)) [[unlikely]] {
    return nullptr;
  }
  return window.memory.try_map(target.rank, target.displacement, size);
}

/// The fast path of MPI_Fetch_and_op: a reduction of one mapped element, under the window's lock.
[[gnu::always_inline]] inline bool try_fetch_and_reduce(const Window& window, const void* value,
                                                        void* result, TargetData target,
                                                        MPI_Op op) {
  const auto builtin = builtin_of(op);
  std::size_t size = 0;
  std::byte* const mapped = try_map_plain(window, {result, 1, target.type}, target, size);
  if (!builtin || mapped == nullptr || address_of(value) <= address_of(MPI_IN_PLACE) ||
      window.memory.updates_in_hardware()) {
    return false;
  }
  const auto kernel = predefined_types[slot_of(target.type)]->kernel(*builtin);
  if (kernel == nullptr) return false;
  const device::UpdateLock lock(*window.memory.neighbour(target.rank)->control);
  copy_bytes(result, mapped, size);
  kernel(value, mapped, mapped, 1, nullptr);
  return true;
}

/// Whether both sides are the same plain buffer, of at most `longest` bytes and inside the window.
/// Fails if so and no epoch is open.
[[gnu::always_inline]] inline bool try_place_plain(Window& window, OriginData origin,
                                                   TargetData target, std::size_t longest,
                                                   std::size_t& size, symmetric::Place& place) {
  if (!is_same_plain_buffer(origin, target, size) || size > longest ||
      !window.memory.try_place(target.rank, target.displacement, size, place)) [[unlikely]] {
    return false;
  }
  window.epochs.require_access(target.rank);
  return true;
}

/// The same, for an access that takes exactly one message.
[[gnu::always_inline]] inline bool is_one_message(Window& window, OriginData origin,
                                                  TargetData target, std::size_t& size,
                                                  symmetric::Place& place) {
  return !window.memory.is_mapped(target.rank) && target.count != 0 &&
         try_place_plain(window, origin, target, transport::max_payload, size, place);
}

/// Checks the target's arguments and its epoch. Nothing for MPI_PROC_NULL.
std::optional<device::TargetBuffer> checked_target(Window& window, const TargetData& target);

/// Fails if `receiver`'s buffer has room for less than is sent. Returns the size that is sent.
std::size_t fitting(std::size_t sent, std::size_t room, const char* receiver);

void put(Window& window, const OriginData& origin, const TargetData& target,
         Form form = Form::plain);
void put_then_notify(Window& window, const OriginData& origin, const TargetData& target, int tag);

/// A short, plain put travels inside its notification.
[[gnu::always_inline]] inline void put_and_notify(Window& window, OriginData origin,
                                                  TargetData target, int tag) {
  std::size_t size = 0;
  symmetric::Place place{};
  if (!try_place_plain(window, origin, target, notify::longest_immediate, size, place))
      [[unlikely]] {
    // Copies, so that the path below may keep the originals in registers.
    return put_then_notify(window, {origin.address, origin.count, origin.type},
                           {target.rank, target.displacement, target.count, target.type}, tag);
  }
  window.memory.notify(target.rank, tag, place, bytes_at(origin.address, size));
}

/// With a tag, a notification follows. Returns whether the result is still on its way.
bool get(Window& window, const OriginData& origin, const TargetData& target,
         std::optional<int> tag = {}, Form form = Form::plain);

/// `result` is null if the old values are not wanted. It returns as `get` does.
bool accumulate(Window& window, OriginData origin, const OriginData* result, TargetData target,
                MPI_Op op, Form form = Form::plain);
void compare_and_swap(Window& window, const void* value, const void* expected, void* result,
                      TargetData target);

/// The reduction for a predefined operation and datatype, by the numbers of their handles.
layout::Reduction reduction_for_accumulate(std::uint16_t operation, std::uint16_t type);

}  // namespace isomer::mpi

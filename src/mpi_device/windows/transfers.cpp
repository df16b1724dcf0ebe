#include "mpi_device/windows/transfers.hpp"

#include <algorithm>
#include <vector>

#include "model/tuning.hpp"
#include "rma/counting.hpp"
#include "rma/node/kernel_copy.hpp"
#include "util/small_array.hpp"

namespace isomer::device {
namespace {

using layout::Buffer;
using layout::Run;

/// A message holds this many bytes of data, and this many runs.
constexpr std::size_t longest_chunk = 16 * kibibyte;
constexpr std::size_t most_runs = (rma::max_payload - longest_chunk) / sizeof(Run);

Buffer mapped_buffer(const Target& target, std::uintptr_t address) noexcept {
  return {reinterpret_cast<std::byte*>(address), target.size, target.layout};
}

/// Where the target's bytes are in its own process, if the kernel is the way to them.
std::optional<std::uint64_t> address_for_kernel(Window& window, const Target& target,
                                                const Location& at) {
  if (target.size < model::tuning().shortest_kernel_copy || !rma::is_local(at.rank) ||
      !rma::kernel_may_copy(at.rank)) {
    return std::nullopt;
  }
  // A pair's fence lets an earlier epoch's messages lie in the inbox, and the kernel would pass
  // them.
  if (window.is_pair_with_messages() && window.context().has_outstanding()) {
    window.context().complete([&](int rank) { return rank == at.rank; });
  }
  return window.member(target.member).address + static_cast<std::uint64_t>(at.offset);
}

enum class Route { by_memory, by_kernel, by_message };

Route usual_route(const Location& at) noexcept {
  return at.mapped ? Route::by_memory : Route::by_message;
}

void count_window_access(const Window& window, const Target& target, Route route) {
  if (!statistics::is_on()) return;
  const int rank = window.group().rank_of(target.member);
  statistics::count(statistics::Kind::window, rank, target.size);
  statistics::count_in_group(window.group().name().label(), statistics::Kind::window, target.size);
  const statistics::Path unaided =
      route == Route::by_memory ? statistics::Path::direct : statistics::Path::kernel;
  statistics::count(route == Route::by_message ? rma::channel_path(rank) : unaided, target.size);
}

/// Cuts a target into whole elements that fit a message, and calls `visit(position, size, runs)`.
/// There are no runs if the target is contiguous.
template <class Visit>
void for_each_chunk(const Target& target, std::size_t element, Visit visit) {
  std::vector<Run> runs;
  std::size_t limit = longest_chunk;
  for (std::size_t position = 0; position < target.size;) {
    const std::size_t left = target.size - position;
    const std::size_t size =
        left <= limit ? left : std::max(limit / element, std::size_t{1}) * element;
    if (target.layout != nullptr) {
      runs.clear();
      target.layout->list_runs(position, size, runs);
      if (runs.size() > most_runs) {
        limit = size / 2;
        continue;
      }
    }
    visit(position, size, runs);
    position += size;
  }
}

void send_update(Window& window, int rank, WindowRequest request, ConstBytes payload,
                 std::byte* previous) {
  if (previous == nullptr) {
    return rma::post(window.context(), rank, rma::Topic::window, request, payload);
  }
  request.kind = WindowRequest::Kind::fetching_update;
  const rma::Letter letter{rank, rma::Topic::window, bytes_of(request), payload};
  window.context().carrier_to(rank).ask(letter, {previous, request.size}, rma::Ready::after_quiet);
}

void send_update(Window& window, const Location& at, WindowRequest request, std::vector<Run>& runs,
                 ConstBytes operands, std::byte* previous) {
  if (runs.empty()) return send_update(window, at.rank, request, operands, previous);
  const Scratch joined(runs.size() * sizeof(Run) + operands.size());
  for (Run& run : runs) run.offset += at.offset;
  request.run_count = static_cast<std::uint32_t>(runs.size());
  copy_bytes(joined.data(), std::as_bytes(std::span(runs)));
  copy_bytes(joined.data() + runs.size() * sizeof(Run), operands);
  send_update(window, at.rank, request, joined.bytes(), previous);
}

/// `operands` and `previous` are packed.
void update_target(Window& window, const Update& update, const layout::Reduction& reduction,
                   const std::byte* operands, std::byte* previous, const Target& target,
                   const Location& at) {
  const auto update_chunk = [&](std::size_t position, std::size_t size, std::vector<Run>& runs) {
    const std::byte* const given = operands + update.operand_size(position);
    std::byte* const old = previous != nullptr ? previous + position : nullptr;
    if (!at.mapped) {
      const WindowRequest request{rma::advanced(at.place, static_cast<std::ptrdiff_t>(position)),
                                  size, update, WindowRequest::Kind::update, 0};
      return send_update(window, at, request, runs, {given, update.operand_size(size)}, old);
    }
    const Updater updater = window.updater(target.member, update, reduction);
    if (!runs.empty()) return updater.apply(*at.mapped, runs, size, given, old);
    updater.apply({reinterpret_cast<std::byte*>(*at.mapped + position), size}, given, old);
  };
  for_each_chunk(target, update.element_size, update_chunk);
  // A later update of one attachment may be made by stores, which would overtake these messages.
  if (at.is_split && rma::is_local(at.rank)) {
    window.context().complete([&](int rank) { return rank == at.rank; });
  }
}

/// Calls `use` with the buffer's bytes, packed.
template <class Use>
auto with_packed(const Buffer& buffer, Use use) {
  if (buffer.is_contiguous()) return use(buffer.origin);
  const Scratch packed(buffer.size);
  buffer.pack(0, packed.bytes());
  return use(packed.data());
}

/// Has `fetch` fill packed bytes for `into`, and says whether they are still on their way.
template <class Fetch>
bool fetch_packed(Window& window, const Buffer& into, const Location& at, Fetch fetch) {
  if (into.is_contiguous()) {
    fetch(into.origin);
    return !at.mapped;
  }
  const Scratch packed(into.size);
  into.pack(0, packed.bytes());  // a refused operation must leave the buffer as it was
  fetch(packed.data());
  window.context().complete([&](int rank) { return rank == at.rank; }, rma::Depth::fetched_values);
  into.unpack(0, packed.bytes());
  return false;
}

}  // namespace

void put(Window& window, const Buffer& origin, const Target& target) {
  if (target.size == 0) return;
  const Location at = window.locate(target);
  if (at.mapped || target.layout != nullptr) count_window_access(window, target, usual_route(at));
  if (at.mapped) return layout::copy(mapped_buffer(target, *at.mapped), origin);
  with_packed(origin, [&](const std::byte* data) {
    if (target.layout != nullptr) {
      return update_target(window, {Update::Kind::replace}, {}, data, nullptr, target, at);
    }
    // Two overlapped copies beat the kernel's one, if the target is there to make its own.
    const auto address = address_for_kernel(window, target, at);
    const bool is_written = address && !rma::would_help(at.rank) &&
                            rma::write_by_kernel(at.rank, *address, {data, target.size});
    count_window_access(window, target, is_written ? Route::by_kernel : Route::by_message);
    if (is_written) return;
    window.context().carrier_to(at.rank).put(at.place, {data, target.size}, at.rank);
  });
}

bool get(Window& window, const Buffer& into, const Target& target) {
  if (target.size == 0) return false;
  const Location at = window.locate(target);
  if (at.mapped || target.layout != nullptr) count_window_access(window, target, usual_route(at));
  if (at.mapped) {
    layout::copy(into, mapped_buffer(target, *at.mapped));
    return false;
  }
  return fetch_packed(window, into, at, [&](std::byte* data) {
    if (target.layout != nullptr) {
      return update_target(window, {Update::Kind::read}, {}, nullptr, data, target, at);
    }
    const auto address = address_for_kernel(window, target, at);
    const bool is_read = address && rma::read_by_kernel(at.rank, *address, {data, target.size});
    count_window_access(window, target, is_read ? Route::by_kernel : Route::by_message);
    if (is_read) return;
    window.context().carrier_to(at.rank).get({data, target.size}, at.place, at.rank,
                                             rma::Ready::after_quiet);
  });
}

bool accumulate(Window& window, const Update& update, const layout::Reduction& reduction,
                const Buffer& operands, const Buffer* previous, const Target& target) {
  if (target.size == 0) return false;
  const Location at = window.locate(target);
  count_window_access(window, target, usual_route(at));
  return with_packed(operands, [&](const std::byte* given) {
    const auto run = [&](std::byte* old) {
      update_target(window, update, reduction, given, old, target, at);
    };
    if (previous != nullptr) return fetch_packed(window, *previous, at, run);
    run(nullptr);
    return false;
  });
}

void get_by_message(Window& window, Bytes into, int member, symmetric::Place place) {
  const int rank = window.group().rank_of(member);
  window.context().carrier_to(rank).get(into, place, rank, rma::Ready::after_quiet);
}

void update_by_message(Window& window, const Update& update, ConstBytes operands, Bytes previous,
                       int member, symmetric::Place place) {
  const WindowRequest request{place, std::max(operands.size(), previous.size()), update,
                              WindowRequest::Kind::update, 0};
  send_update(window, window.group().rank_of(member), request, operands, previous.data());
}

void call_when_served(Window& window, int member, rma::Completion& done) {
  const int rank = window.group().rank_of(member);
  window.context().carrier_to(rank).call_when_served(rank, done);
}

void put_and_notify(Window& window, const Buffer& origin, const Target& target, int tag) {
  if (target.size == 0 || target.size > notify::longest_rider || target.layout != nullptr) {
    put(window, origin, target);
    return window.notify(target.member, Notice::from_program, tag);
  }
  const Location at = window.locate(target);
  count_window_access(window, target, Route::by_message);
  with_packed(origin, [&](const std::byte* data) {
    window.notify(target.member, Notice::from_program, tag, at.place, {data, target.size});
  });
}

}  // namespace isomer::device

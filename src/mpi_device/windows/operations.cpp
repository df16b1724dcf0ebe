#include "mpi_device/windows/operations.hpp"

#include <algorithm>
#include <vector>

#include "matching/context_facts.hpp"
#include "rma/one_sided.hpp"
#include "util/small_array.hpp"

namespace isomer::device {
namespace {

using layout::Buffer;
using layout::Run;

/// A message holds this many bytes of data, and this many runs.
constexpr std::size_t longest_chunk = 16 * kibibyte;
constexpr std::size_t most_runs = (transport::max_payload - longest_chunk) / sizeof(Run);

Buffer mapped_buffer(const TargetBuffer& target, std::uintptr_t address) noexcept {
  return {reinterpret_cast<std::byte*>(address), target.size, target.layout};
}

/// For a target that is contiguous, and not mapped.
rma::Target unmapped_target(const Window& window, const TargetBuffer& target,
                            const Location& at) noexcept {
  return {{at.process, at.place},
          nullptr,
          window.member(target.member).address + static_cast<std::uint64_t>(at.offset)};
}

statistics::Path usual_path(const Location& at) noexcept {
  return at.mapped ? statistics::Path::direct : rma::message_path(at.process);
}

void count_window_access(const Window& window, const TargetBuffer& target, statistics::Path path) {
  if (!statistics::is_on()) return;
  statistics::count(statistics::Kind::window, window.process_of(target.member), target.size);
  statistics::count_in_group(
      window.label.empty() ? facts_of_context(window.members().context).name : window.label,
      statistics::Kind::window, target.size);
  statistics::count(path, target.size);
}

void check_write(const Window& window, WindowCheck::Write write, const TargetBuffer& target,
                 const Location& at) {
  if (WindowCheck* const check = window.check()) check->add_write(write, target, at);
}

/// Cuts a target into whole elements that fit a message, and calls `visit(position, size, runs)`.
/// There are no runs if the target is contiguous.
template <class Visit>
void for_each_chunk(const TargetBuffer& target, std::size_t element, Visit visit) {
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

void send_update(rma::Context& context, ProcessId process, WindowRequest request,
                 ConstBytes payload, std::byte* previous) {
  if (previous == nullptr)
    return context.post(process, transport::HandlerId::window, request, payload);
  request.kind = WindowRequest::Kind::fetching_update;
  context.ask(process, transport::HandlerId::window, bytes_of(request), payload,
              {previous, request.size}, rma::Ready::after_quiet);
}

void send_update(rma::Context& context, const Location& at, WindowRequest request,
                 std::vector<Run>& runs, ConstBytes operands, std::byte* previous) {
  if (runs.empty()) return send_update(context, at.process, request, operands, previous);
  const Scratch joined(runs.size() * sizeof(Run) + operands.size());
  for (Run& run : runs) run.offset += at.offset;
  request.run_count = static_cast<std::uint32_t>(runs.size());
  copy_bytes(joined.data(), std::as_bytes(std::span(runs)));
  copy_bytes(joined.data() + runs.size() * sizeof(Run), operands);
  send_update(context, at.process, request, joined.bytes(), previous);
}

/// `operands` and `previous` are packed.
void update_target(Window& window, rma::Context& context, const Update& update,
                   const layout::Reduction& reduction, const std::byte* operands,
                   std::byte* previous, const TargetBuffer& target, const Location& at) {
  const auto update_chunk = [&](std::size_t position, std::size_t size, std::vector<Run>& runs) {
    const std::byte* const given = operands + update.operand_size(position);
    std::byte* const old = previous != nullptr ? previous + position : nullptr;
    if (!at.mapped) {
      const WindowRequest request{advanced(at.place, static_cast<std::ptrdiff_t>(position)), size,
                                  update, WindowRequest::Kind::update, 0};
      return send_update(context, at, request, runs, {given, update.operand_size(size)}, old);
    }
    const Updater updater = window.updater(target.member, update, reduction);
    if (!runs.empty()) return updater.apply(*at.mapped, runs, size, given, old);
    updater.apply({reinterpret_cast<std::byte*>(*at.mapped + position), size}, given, old);
  };
  for_each_chunk(target, update.element_size, update_chunk);
  // A later update of one attachment may be made by stores, which would overtake these messages.
  if (at.is_split && processes::is_local(at.process)) context.complete(rma::only(at.process));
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
bool fetch_packed(rma::Context& context, const Buffer& into, const Location& at, Fetch fetch) {
  if (into.is_contiguous()) {
    fetch(into.origin);
    return !at.mapped;
  }
  const Scratch packed(into.size);
  into.pack(0, packed.bytes());  // a refused operation must leave the buffer as it was
  fetch(packed.data());
  context.complete(rma::only(at.process), rma::Depth::fetched_values);
  into.unpack(0, packed.bytes());
  return false;
}

}  // namespace

void put(Window& window, const Buffer& origin, const TargetBuffer& target, rma::Next next) {
  if (target.size == 0) return;
  const Location at = window.locate(target);
  check_write(window, WindowCheck::Write::put, target, at);
  if (at.mapped || target.layout != nullptr) count_window_access(window, target, usual_path(at));
  if (at.mapped) return layout::copy(mapped_buffer(target, *at.mapped), origin);
  rma::Context& context = window.contexts().of_this_thread();
  with_packed(origin, [&](const std::byte* data) {
    if (target.layout != nullptr)
      return update_target(window, context, {Update::Kind::replace}, {}, data, nullptr, target, at);
    count_window_access(
        window, target,
        rma::put(context, unmapped_target(window, target, at), {data, target.size}, next));
  });
}

bool get(Window& window, const Buffer& into, const TargetBuffer& target, rma::Next next) {
  if (target.size == 0) return false;
  const Location at = window.locate(target);
  if (at.mapped || target.layout != nullptr) count_window_access(window, target, usual_path(at));
  if (at.mapped) {
    layout::copy(into, mapped_buffer(target, *at.mapped));
    return false;
  }
  rma::Context& context = window.contexts().of_this_thread();
  return fetch_packed(context, into, at, [&](std::byte* data) {
    if (target.layout != nullptr)
      return update_target(window, context, {Update::Kind::read}, {}, nullptr, data, target, at);
    count_window_access(
        window, target,
        rma::get(context, {data, target.size}, unmapped_target(window, target, at), next));
  });
}

bool accumulate(Window& window, const Update& update, const layout::Reduction& reduction,
                const Buffer& operands, const Buffer* previous, const TargetBuffer& target) {
  if (target.size == 0) return false;
  const Location at = window.locate(target);
  if (update.kind != Update::Kind::read) {
    using Write = WindowCheck::Write;
    check_write(window, previous != nullptr ? Write::fetching_accumulate : Write::accumulate,
                target, at);
  }
  count_window_access(window, target, usual_path(at));
  rma::Context& context = at.mapped ? window.contexts().main() : window.contexts().ordered();
  return with_packed(operands, [&](const std::byte* given) {
    const auto run = [&](std::byte* old) {
      update_target(window, context, update, reduction, given, old, target, at);
    };
    if (previous != nullptr) return fetch_packed(context, *previous, at, run);
    run(nullptr);
    return false;
  });
}

void get_unmapped(Window& window, Bytes into, int member, symmetric::Place place) {
  window.contexts().of_this_thread().get(into, {window.process_of(member), place},
                                         rma::Ready::after_quiet);
}

void update_by_message(Window& window, const Update& update, ConstBytes operands, Bytes previous,
                       int member, symmetric::Place place) {
  const WindowRequest request{place, std::max(operands.size(), previous.size()), update,
                              WindowRequest::Kind::update, 0};
  send_update(window.contexts().ordered(), window.process_of(member), request, operands,
              previous.data());
}

void put_and_notify(Window& window, const Buffer& origin, const TargetBuffer& target, int tag) {
  if (target.size == 0 || target.size > notify::longest_immediate || target.layout != nullptr) {
    put(window, origin, target, rma::Next::signal);
    return window.notify(target.member, tag);
  }
  const Location at = window.locate(target);
  check_write(window, WindowCheck::Write::put, target, at);
  if (WindowCheck* const check = window.check()) check->add_notification(target.member, tag);
  count_window_access(window, target, rma::message_path(at.process));
  with_packed(origin, [&](const std::byte* data) {
    window.notify(target.member, tag, at.place, {data, target.size});
  });
}

}  // namespace isomer::device

#include "rma/context.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "progress/wait.hpp"
#include "util/small_array.hpp"

namespace isomer::rma {
namespace {

using transport::ActiveMessage;
using transport::HandlerId;
using transport::max_payload;

template <class Header>
ActiveMessage request_to(ProcessId process, const Header& header, ConstBytes payload = {}) {
  return {{process}, HandlerId::rma_request, bytes_of(header), payload, true};
}

Remote further_on(Remote start, std::size_t bytes) noexcept {
  return {start.process, advanced(start.place, static_cast<std::ptrdiff_t>(bytes))};
}

/// Calls `visit(before, count)` for runs of blocks that each fit a message, or for each block
/// alone where even one does not. `before` counts the blocks ahead of the run.
template <class Visit>
void for_each_run(const Strides& strides, Visit visit) {
  const std::size_t per_message = std::max<std::size_t>(max_payload / strides.block, 1);
  for (std::size_t first = 0; first < strides.count; first += per_message) {
    visit(static_cast<std::ptrdiff_t>(first), std::min(per_message, strides.count - first));
  }
}

}  // namespace

Context::State& Context::make_state() {
  transport::Endpoint& endpoint =
      choose_endpoint_ != nullptr ? choose_endpoint_() : *transport::main_endpoint;
  Origin& origin = [&]() -> Origin& {
    const BiasedLock::Guard guard(endpoint.engine().lock);
    return origin_of(endpoint);
  }();
  std::unique_ptr<State> made(
      new State{endpoint.engine(), origin,
                endpoint.has_rdma() ? std::make_unique<RdmaStream>(endpoint) : nullptr});
  State* existing = nullptr;
  // Acquire and release: the loser of a race uses the winner's.
  return state_.compare_exchange_strong(existing, made.get(), std::memory_order_acq_rel)
             ? *made.release()
             : *existing;
}

void Context::reset() noexcept {
  delete state_.exchange(nullptr);
  outstanding_ = 0;
}

void Context::open(State& state, Outstanding& outstanding, ProcessId process) {
  state.open.push_back(&outstanding);
  outstanding.process = process;
  if (state.share == 0) set_share(state, has_operations);
  if (processes::is_local(process)) state.has_open_on_node.store(true, std::memory_order_relaxed);
}

void Context::set_share(State& state, int share) noexcept {
  if (share == state.share) return;
  // Release: a thread that finds nothing outstanding may read what the replies brought.
  outstanding_.fetch_add(share - std::exchange(state.share, share), std::memory_order_release);
}

/// Posts a request once there is room. `reply` is null if it gets none.
CounterValue Context::issue(ActiveMessage request, const Destination* reply, Ready ready) {
  // Holding back what is awaited at once would gain nothing, and set the timer of the deadline.
  request.may_coalesce = ready == Ready::after_quiet;
  State& own = state();
  CounterValue issued;
  bool should_poll = false;
  const auto try_issue = [&] {
    const BiasedLock::Guard guard(own.engine.lock);
    const ProcessId process = request.to.process;
    const transport::WhenFull when_full =
        own.rdma && own.rdma->rdma_to(process) != nullptr
            ? own.rdma->admit_message(process, own.by_process[process].last, request.payload.size)
            : transport::WhenFull::retry;
    issued = reply != nullptr ? own.origin.try_ask(request, *reply, when_full)
                              : own.origin.try_post(request, when_full);
    if (!issued) return false;
    should_poll = own.until_poll-- == 0;
    if (should_poll) own.until_poll = operations_between_polls;
    if (ready == Ready::on_return) return true;
    track(own, process, issued);
    if (reply == nullptr) return true;
    own.by_process[process].last_fetch = issued;
    set_share(own, has_operations + has_values_to_come);
    return true;
  };
  if (!try_issue()) wait_until(try_issue, {}, own.engine);
  if (should_poll && &own.engine != &main_engine) own.engine.poll(false);
  if (should_poll) progress();
  return issued;
}

void Context::wait_for(CounterValue request) {
  wait_until([request] { return !request.is_pending(); }, {}, state().engine);
}

void Context::ask(ProcessId process, HandlerId handler, ConstBytes header, ConstBytes payload,
                  Bytes into, Ready ready) {
  const Destination reply{into.data(), {into.size()}};
  const CounterValue request = issue({{process}, handler, header, payload, true}, &reply, ready);
  if (ready == Ready::on_return) wait_for(request);
}

void Context::call_when_handled(ProcessId process, Callback& done) {
  if (state().rdma && try_call_after_flush(state(), process, done)) return;
  const Destination reply{.done = &done};
  issue(request_to(process, RequestKind::confirm), &reply, Ready::after_quiet);
}

void Context::put_by_messages(Remote to, ConstBytes data) {
  if (data.size() <= max_payload) {
    return post_request(state(), to.process, HandlerId::rma_request,
                        PutRequest{RequestKind::put, to.place}, data);
  }
  const std::size_t longest = transport::piece_size(to.process, data.size());
  Counter released;
  std::uint64_t pieces = 0;
  for (std::size_t done = 0; done < data.size(); done += longest, ++pieces) {
    const LongPutRequest header{{RequestKind::long_put, further_on(to, done).place}};
    ActiveMessage piece =
        request_to(to.process, header, data.subspan(done, std::min(longest, data.size() - done)));
    piece.payload_released = &released;
    issue(piece, nullptr, Ready::after_quiet);
  }
  wait_for({&released, pieces});
}

void Context::get_by_messages(Bytes into, Remote from, Ready ready) {
  CounterValue last;
  for (std::size_t done = 0; done < into.size(); done += max_payload) {
    const Destination reply{into.data() + done, {std::min(max_payload, into.size() - done)}};
    last = issue(
        request_to(from.process,
                   BlocksRequest{RequestKind::get, further_on(from, done).place, reply.blocks}),
        &reply, ready);
  }
  if (ready == Ready::on_return) wait_for(last);
}

/// Always by a message, since a card's atomics are not coherent with the target's processor.
void Context::atomic(Remote word, const Atomic& atomic, void* previous, Ready ready) {
  if (previous == nullptr) {
    return post_request(state(), word.process, HandlerId::rma_request,
                        AtomicRequest{RequestKind::atomic, word.place, atomic}, {});
  }
  const Destination reply{previous, {atomic.width}};
  const CounterValue request = issue(
      request_to(word.process, AtomicRequest{RequestKind::fetching_atomic, word.place, atomic}),
      &reply, ready);
  if (ready == Ready::on_return) wait_for(request);
}

void Context::put_strided(Remote first, const std::byte* source, Strides strides) {
  std::vector<std::byte> packed;
  for_each_run(strides, [&](std::ptrdiff_t before, std::size_t count) {
    const symmetric::Place place = advanced(first.place, before * strides.to);
    const std::byte* const from = source + before * strides.from;
    if (count == 1) return put_by_messages({first.process, place}, {from, strides.block});
    const BlocksRequest header{RequestKind::put_blocks, place, {strides.block, count, strides.to}};
    packed.resize(header.blocks.packed_size());
    const auto block = static_cast<std::ptrdiff_t>(strides.block);
    copy_strided(packed.data(), from, {strides.block, count, block, strides.from});
    issue(request_to(first.process, header, packed), nullptr, Ready::after_quiet);
  });
}

void Context::get_strided(std::byte* into, Remote first, Strides strides) {
  CounterValue last;
  for_each_run(strides, [&](std::ptrdiff_t before, std::size_t count) {
    const symmetric::Place place = advanced(first.place, before * strides.from);
    std::byte* const to = into + before * strides.to;
    if (count == 1)
      return get_by_messages({to, strides.block}, {first.process, place}, Ready::on_return);
    const Destination reply{to, {strides.block, count, strides.to}};
    last = issue(
        request_to(first.process,
                   BlocksRequest{RequestKind::get, place, {strides.block, count, strides.from}}),
        &reply, Ready::on_return);
  });
  wait_for(last);
}

void Context::order() {
  State* const own = state_.load(std::memory_order_acquire);
  if (own == nullptr) return;
  if (own->rdma) own->rdma->fence();
  // Messages keep their order among themselves, but a store could overtake them.
  if (own->has_open_on_node.load(std::memory_order_relaxed)) complete(processes::is_local);
}

void Context::complete(const ProcessFilter& selects, Depth depth) {
  State* const own = state_.load(std::memory_order_acquire);
  if (own == nullptr) return;

  // A copy, so that other threads' later operations are not waited for.
  std::optional<SmallArray<Outstanding, 16>> room;
  std::span<Outstanding> due;
  std::vector<CounterValue> flushes;
  {
    const BiasedLock::Guard guard(own->engine.lock);
    if (own->rdma && (depth == Depth::everything || own->rdma->unfinished() != 0))
      flushes = own->rdma->flush(selects);
    Outstanding* const first = room.emplace(own->open.size()).data();
    Outstanding* next = first;
    for (const Outstanding* const outstanding : own->open) {
      *next = *outstanding;
      if (depth == Depth::fetched_values) next->last = {};
      if (!next->is_complete() && selects(next->process)) ++next;
    }
    due = {first, next};
    if (due.empty() && flushes.empty()) return forget_completed(*own);
  }
  for (const Outstanding& at : due) {
    const auto try_confirm = [&] {
      const BiasedLock::Guard guard(own->engine.lock);
      return own->origin.try_confirm(at.process, at.last);
    };
    if (at.last && !processes::is_local(at.process) && !try_confirm())
      wait_until(try_confirm, {}, own->engine);
  }
  for (const CounterValue& flush : flushes) wait_for(flush);
  for (const Outstanding& at : due) wait_until([&] { return at.is_complete(); }, {}, own->engine);
  const BiasedLock::Guard guard(own->engine.lock);
  forget_completed(*own);
}

void Context::forget_completed(State& state) {
  const bool has_rdma = state.rdma && state.rdma->forget_flushed();
  bool awaits_values = has_rdma && state.rdma->unfinished() != 0;
  bool any_on_node = false;
  std::erase_if(state.open, [&](Outstanding* outstanding) {
    if (outstanding->is_complete()) {
      *outstanding = {};
      return true;
    }
    awaits_values |= outstanding->last_fetch.is_pending();
    any_on_node |= processes::is_local(outstanding->process);
    return false;
  });
  state.has_open_on_node.store(any_on_node, std::memory_order_relaxed);
  set_share(state, state.open.empty() && !has_rdma
                       ? 0
                       : has_operations + (awaits_values ? has_values_to_come : 0));
}

void hear_from(ProcessId process) {
  Context context;
  context.ask(process, HandlerId::rma_request, bytes_of(RequestKind::confirm), {}, {},
              Ready::on_return);
  context.reset();
}

}  // namespace isomer::rma

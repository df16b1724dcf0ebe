#include "rma/message_carrier.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "rma/node/watch.hpp"
#include "util/small_array.hpp"

namespace isomer::rma {
namespace {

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

template <class Attempt>
Ticket MessageCarrier::issue(int rank, Ready ready, bool fetches, Attempt attempt) {
  Ticket ticket;
  bool should_poll = false;
  const auto try_issue = [&] {
    const BiasedLock::Guard guard(origin_.lock());
    ticket = attempt();
    if (!ticket) return false;
    should_poll = until_poll_-- == 0;
    if (should_poll) until_poll_ = operations_between_polls;
    if (ready == Ready::on_return) return true;
    if (fetches) set_share(owes_operations + owes_values);
    Debt& debt = debts_[rank];
    if (!debt.last) open(debt, rank);
    debt.last = ticket;
    if (fetches) debt.last_fetch = ticket;
    return true;
  };
  if (!try_issue()) origin_.wait_until(try_issue);
  if (should_poll) origin_.poll();
  return ticket;
}

Shortcut MessageCarrier::shortcut_to(int rank) {
  const ProgressGuard guard;
  return {node_transport(), rank, debts_[rank].last, until_poll_};
}

void MessageCarrier::open(Debt& debt, int rank) {
  if (share_ == 0) set_share(owes_operations);
  unpaid_.push_back(&debt);
  debt.rank = rank;
}

void MessageCarrier::set_share(int share) noexcept {
  if (share == share_) return;
  // Release: a thread that finds nothing outstanding may read what the answers brought.
  outstanding_.fetch_add(share - std::exchange(share_, share), std::memory_order_release);
}

template <class Done>
void MessageCarrier::wait_until_served(Done done) {
  origin_.uses_channel() ? wait_watching_inbox(done) : origin_.wait_until(done);
}

void MessageCarrier::wait_for(const Ticket& ticket) {
  wait_until_served([&] { return ticket.is_served(); });
}

void MessageCarrier::post(const Letter& letter) {
  issue(letter.rank, Ready::after_quiet, false, [&] { return origin_.try_post(letter); });
}

Ticket MessageCarrier::ask(const Letter& letter, const Destination& destination, Ready ready) {
  return issue(letter.rank, ready, true, [&] { return origin_.try_ask(letter, destination); });
}

void MessageCarrier::ask(const Letter& letter, Bytes into, Ready ready) {
  const Ticket ticket = ask(letter, Destination{into.data(), {into.size()}}, ready);
  if (ready == Ready::on_return) wait_for(ticket);
}

void MessageCarrier::call_when_served(int rank, Completion& done) {
  ask({rank, Topic::access, bytes_of(AccessKind::confirm)}, Destination{.done = &done},
      Ready::after_quiet);
}

void MessageCarrier::put(Place place, ConstBytes data, int rank) {
  if (data.size() <= max_payload) [[likely]] {
    return post({rank, Topic::access, bytes_of(PutAccess{AccessKind::put, place}), data});
  }
  const std::size_t longest = piece_size(rank, data.size());
  int loans = 0;  // guarded by the origin's lock
  for (std::size_t done = 0; done < data.size(); done += longest) {
    const LongPutAccess request{
        {AccessKind::long_put, advanced(place, static_cast<std::ptrdiff_t>(done))}};
    const ConstBytes piece = data.subspan(done, std::min(longest, data.size() - done));
    issue(rank, Ready::after_quiet, false, [&] {
      return origin_.try_post({rank, Topic::access, bytes_of(request), piece}, loans);
    });
  }
  origin_.wait_until([&] {
    const BiasedLock::Guard guard(origin_.lock());
    return loans == 0;
  });
}

void MessageCarrier::get(Bytes into, Place place, int rank, Ready ready) {
  Ticket last;
  for (std::size_t done = 0; done < into.size(); done += max_payload) {
    const Blocks piece{std::min(max_payload, into.size() - done)};
    const BlocksAccess request{AccessKind::get, advanced(place, static_cast<std::ptrdiff_t>(done)),
                               piece};
    last = ask({rank, Topic::access, bytes_of(request)}, Destination{into.data() + done, piece},
               ready);
  }
  if (last && ready == Ready::on_return) wait_for(last);
}

void MessageCarrier::atomic(Place place, const Atomic& atomic, int rank, void* previous,
                            Ready ready) {
  if (previous == nullptr) {
    return post({rank, Topic::access, bytes_of(AtomicAccess{AccessKind::atomic, place, atomic})});
  }
  const AtomicAccess request{AccessKind::fetching_atomic, place, atomic};
  ask({rank, Topic::access, bytes_of(request)}, bytes_at(previous, atomic.width), ready);
}

void MessageCarrier::put_strided(Place first, const std::byte* source, Strides strides, int rank) {
  std::vector<std::byte> packed;
  for_each_run(strides, [&](std::ptrdiff_t before, std::size_t count) {
    const Place place = advanced(first, before * strides.to);
    const std::byte* const from = source + before * strides.from;
    if (count == 1) return put(place, {from, strides.block}, rank);
    const BlocksAccess request{AccessKind::put_blocks, place, {strides.block, count, strides.to}};
    packed.resize(request.blocks.packed_size());
    const auto block = static_cast<std::ptrdiff_t>(strides.block);
    copy_strided(packed.data(), from, {strides.block, count, block, strides.from});
    post({rank, Topic::access, bytes_of(request), packed});
  });
}

void MessageCarrier::get_strided(std::byte* into, Place first, Strides strides, int rank) {
  Ticket last;
  for_each_run(strides, [&](std::ptrdiff_t before, std::size_t count) {
    const Place place = advanced(first, before * strides.from);
    std::byte* const to = into + before * strides.to;
    if (count == 1) return get({to, strides.block}, place, rank, Ready::on_return);
    const BlocksAccess request{AccessKind::get, place, {strides.block, count, strides.from}};
    last = ask({rank, Topic::access, bytes_of(request)},
               Destination{to, {strides.block, count, strides.to}}, Ready::on_return);
  });
  if (last) wait_for(last);
}

void MessageCarrier::complete(const RankFilter& selects, Depth depth) {
  std::optional<SmallArray<Debt, 16>> room;
  std::span<Debt> due;
  {
    const BiasedLock::Guard guard(origin_.lock());
    Debt* const first = room.emplace(unpaid_.size()).data();
    Debt* next = first;
    for (const Debt* const debt : unpaid_) {
      *next = *debt;
      if (depth == Depth::fetched_values) next->last = {};
      if (!next->is_paid() && selects(debt->rank)) ++next;
    }
    due = {first, next};
    if (due.empty()) return forget_served();
  }
  for (const Debt& debt : due) {
    const auto try_confirm = [&] {
      const BiasedLock::Guard guard(origin_.lock());
      return origin_.try_confirm(debt.rank, debt.last);
    };
    if (debt.last && !is_local(debt.rank) && !try_confirm()) origin_.wait_until(try_confirm);
  }
  for (const Debt& debt : due) wait_until_served([&] { return debt.is_paid(); });
  const BiasedLock::Guard guard(origin_.lock());
  forget_served();
}

void MessageCarrier::forget_served() {
  bool awaits_values = false;
  std::erase_if(unpaid_, [&](Debt* debt) {
    if (debt->is_paid()) {
      *debt = {};
      return true;
    }
    awaits_values |= debt->last_fetch.is_pending();
    return false;
  });
  set_share(unpaid_.empty() ? 0 : owes_operations + (awaits_values ? owes_values : 0));
}

}  // namespace isomer::rma

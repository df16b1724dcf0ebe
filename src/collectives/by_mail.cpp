#include "collectives/by_mail.hpp"

#include <bit>
#include <vector>

#include "collectives/mail.hpp"
#include "model/tuning.hpp"
#include "platform/copy.hpp"
#include "util/small_array.hpp"

namespace isomer::collectives::by_mail {
namespace {

constexpr int nobody = -1;

/// Sends to one member and receives from one. Either may be `nobody`, or past the last member.
void trade(const Members& members, int to, ConstBytes data, int from, Bytes into,
           Mail::Sizes sizes = Mail::Sizes::up_to_the_room) {
  Mail mail(members.name, sizes);
  if (to >= 0 && to < members.size()) mail.send(members.rank_of(to), data);
  if (from >= 0 && from < members.size()) mail.receive(members.rank_of(from), into);
  mail.wait();
}

/// Recursive doubling. Both partners put the lower members' terms first, so they get the same bits.
/// `combine(left, right)` leaves its result in `total`.
template <class Combine>
void double_up(const Members& members, Bytes total, Combine combine) {
  const auto trade_alike = [&](int to, ConstBytes data, int from, Bytes into) {
    trade(members, to, data, from, into, Mail::Sizes::all_alike);
  };
  const int own = members.own;
  const int players = static_cast<int>(std::bit_floor(members.ranks.size()));
  // The first members pair up, and the even one of each pair sits out.
  const int pairs = members.size() - players;
  const bool is_paired = own < 2 * pairs;
  if (is_paired && own % 2 == 0) {
    trade_alike(own + 1, total, nobody, {});
    return trade_alike(nobody, {}, own + 1, total);
  }

  const Scratch theirs(total.size());
  if (is_paired) {
    trade_alike(nobody, {}, own - 1, theirs.bytes());
    combine(theirs.data(), total.data());
  }
  const int seat = is_paired ? own / 2 : own - pairs;
  for (int bit = 1; bit < players; bit *= 2) {
    const int other_seat = seat ^ bit;
    const int other = other_seat < pairs ? 2 * other_seat + 1 : other_seat + pairs;
    trade_alike(other, total, other, theirs.bytes());
    if (other < own) {
      combine(theirs.data(), total.data());
    } else {
      combine(total.data(), theirs.data());
    }
  }
  if (is_paired) trade_alike(own - 1, total, nobody, {});
}

/// Each member reduces one slice, and then all gather the slices.
void allreduce_in_slices(const Members& members, const std::byte* terms, std::byte* result,
                         std::size_t count, const layout::Reduction& reduction) {
  const Slice own = slice_of(members.own, members.size(), count, reduction.element_size);
  const Scratch arrived(own.size * members.ranks.size());
  std::vector<ConstBytes> outgoing;
  std::vector<Bytes> incoming;
  std::vector<Bytes> results;
  for (int member = 0; member < members.size(); ++member) {
    const Slice slice = slice_of(member, members.size(), count, reduction.element_size);
    outgoing.emplace_back(terms + slice.offset, slice.size);
    incoming.push_back(arrived.bytes().subspan(incoming.size() * own.size, own.size));
    results.emplace_back(result + slice.offset, slice.size);
  }
  exchange(members, outgoing, incoming);
  const auto part = [&](int member) { return incoming[static_cast<std::size_t>(member)].data(); };
  fold(reduction, members.size(), part, result + own.offset, own.size / reduction.element_size);
  allgather(members, results);
}

}  // namespace

void barrier(const Members& members) {
  double_up(members, {}, [](const std::byte* /*left*/, const std::byte* /*right*/) {});
}

void broadcast(const Members& members, Bytes data, int root) {
  // A k-nomial tree: a member's parent is its place from the root, less that number's lowest digit.
  const long size = members.size();
  const long radix = model::tuning().broadcast_radix(data.size(), members.size());
  const long place = (members.own - root + size) % size;
  const auto member_at = [&](long other) { return static_cast<int>((other + root) % size); };
  long span = 1;
  while (span < size && place % (span * radix) == 0) span *= radix;
  if (place != 0) trade(members, nobody, {}, member_at(place - place % (span * radix)), data);
  Mail mail(members.name);
  for (long step = span / radix; step != 0; step /= radix) {
    for (long child = place + step; child < std::min(place + radix * step, size); child += step) {
      mail.send(members.rank_of(member_at(child)), data);
    }
  }
  mail.wait();
}

void allreduce(const Members& members, const std::byte* terms, std::byte* result, std::size_t count,
               const layout::Reduction& reduction) {
  const std::size_t size = count * reduction.element_size;
  if (members.size() > 1 && size >= model::tuning().shortest_slice * members.ranks.size()) {
    return allreduce_in_slices(members, terms, result, count, reduction);
  }
  if (result != terms) copy_bytes(result, terms, size);
  double_up(members, {result, size}, [&](const std::byte* left, const std::byte* right) {
    reduction(left, right, result, count);
  });
}

void scan(const Members& members, const std::byte* terms, std::byte* result, std::size_t count,
          const layout::Reduction& reduction, Scan kind) {
  const std::size_t size = count * reduction.element_size;
  const Scratch lower(size);
  const Scratch spare(kind == Scan::exclusive ? size : 0);
  // After each step this holds the terms of twice as many members, up to and with this one.
  std::byte* const run = kind == Scan::exclusive ? spare.data() : result;
  if (run != terms) copy_bytes(run, terms, size);
  for (int distance = 1; distance < members.size(); distance *= 2) {
    trade(members, members.own + distance, {run, size}, members.own - distance, lower.bytes());
    if (members.own < distance) continue;
    reduction(lower.data(), run, run, count);
    if (kind == Scan::inclusive) continue;
    if (distance == 1) {
      copy_bytes(result, lower.bytes());
    } else {
      reduction(lower.data(), result, result, count);
    }
  }
}

void exchange(const Members& members, std::span<const ConstBytes> outgoing,
              std::span<const Bytes> incoming) {
  const std::size_t size = members.ranks.size();
  const auto own = static_cast<std::size_t>(members.own);
  Mail mail(members.name);
  // Each starts with its next neighbour, so that no inbox is everybody's first.
  for (std::size_t step = 1; step < outgoing.size(); ++step) {
    const std::size_t to = (own + step) % size;
    if (!outgoing[to].empty()) mail.send(members.ranks[to], outgoing[to]);
  }
  for (std::size_t from = 0; from < incoming.size(); ++from) {
    if (from != own && !incoming[from].empty()) mail.receive(members.ranks[from], incoming[from]);
  }
  if (!outgoing.empty() && !incoming.empty() && outgoing[own].data() != incoming[own].data()) {
    layout::copy(layout::Buffer::of(incoming[own]), layout::Buffer::of(outgoing[own]));
  }
  mail.wait();
}

void allgather(const Members& members, std::span<const Bytes> parts) {
  const std::vector<ConstBytes> own(parts.size(), parts[static_cast<std::size_t>(members.own)]);
  exchange(members, own, parts);
}

}  // namespace isomer::collectives::by_mail

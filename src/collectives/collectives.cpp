#include "collectives/collectives.hpp"

#include <vector>

#include "collectives/by_mail.hpp"
#include "collectives/on_board.hpp"
#include "collectives/plan.hpp"
#include "diagnostics/statistics.hpp"
#include "platform/copy.hpp"
#include "util/small_array.hpp"

namespace isomer::collectives {
namespace {

using layout::Reduction;

/// The board, if it holds all the members and suits the reduction.
Board* board_for_all(Plan& plan, const Reduction& reduction) noexcept {
  const bool suits = !plan.spans_nodes() && reduction.element_size <= on_board::largest_element;
  return suits ? plan.board() : nullptr;
}

[[gnu::noinline]] void barrier_across_nodes(Plan& plan) {
  Board* const board = plan.board();
  if (board != nullptr) on_board::barrier(*board);
  if (plan.is_leader()) by_mail::barrier(plan.leaders());
  if (board != nullptr) on_board::barrier(*board);
}

void broadcast_among_nodes(Plan& plan, Bytes data, int root) {
  // The root stands in for its node's leader.
  const bool is_roots_node = plan.node_of(root) == plan.own_node();
  if (is_roots_node ? plan.all().own != root : !plan.is_leader()) return;
  Members leaders = plan.leaders();
  std::vector<int> ranks(leaders.ranks.begin(), leaders.ranks.end());
  ranks[static_cast<std::size_t>(plan.node_of(root))] = plan.all().rank_of(root);
  leaders.ranks = ranks;
  by_mail::broadcast(leaders, data, plan.node_of(root));
}

[[gnu::noinline]] void allreduce_in_levels(Plan& plan, const std::byte* terms, std::byte* result,
                                           std::size_t count, const Reduction& reduction) {
  if (reduction.element_size > on_board::largest_element ||
      (!reduction.commutative && !plan.is_in_blocks())) {
    return by_mail::allreduce(plan.all(), terms, result, count, reduction);
  }
  Board* const board = plan.board();
  if (board == nullptr) return by_mail::allreduce(plan.leaders(), terms, result, count, reduction);
  on_board::reduce(*board, terms, result, count, reduction, 0);
  if (plan.is_leader()) by_mail::allreduce(plan.leaders(), result, result, count, reduction);
  on_board::broadcast(*board, {result, count * reduction.element_size}, 0);
}

/// The parts are packed node by node, so that each leader has one block to send.
void allgather_in_levels(Plan& plan, ConstBytes own, std::span<const Bytes> parts) {
  std::size_t total = 0;
  for (const Bytes part : parts) total += part.size();
  const Scratch packed(total);
  std::vector<Bytes> places(parts.size());
  std::vector<Bytes> places_here;
  std::vector<Bytes> blocks;
  std::byte* next = packed.data();
  for (const std::vector<int>& node : plan.nodes()) {
    std::byte* const start = next;
    for (const int member : node) {
      const auto index = static_cast<std::size_t>(member);
      places[index] = {next, parts[index].size()};
      next += parts[index].size();
      if (plan.node_of(member) == plan.own_node()) places_here.push_back(places[index]);
    }
    blocks.emplace_back(start, next);
  }

  Board* const board = plan.board();
  if (board != nullptr) {
    on_board::allgather(*board, own, places_here);
  } else {
    copy_bytes(places_here[0].data(), own.data(), std::min(own.size(), places_here[0].size()));
  }
  if (plan.is_leader()) by_mail::allgather(plan.leaders(), blocks);
  if (board != nullptr) on_board::broadcast(*board, packed.bytes(), 0);
  for (std::size_t member = 0; member < parts.size(); ++member) {
    copy_bytes(parts[member].data(), places[member]);
  }
}

/// `size` is what this rank gives to the collective.
[[gnu::cold]] void count_collective(const Group& group, std::size_t size) {
  statistics::count_in_group(group.name().label(), statistics::Kind::collective, size);
}

[[gnu::cold]] void count_with_board(Group& group, std::size_t size) {
  count_collective(group, size);
  if (group.plan().board() != nullptr) statistics::count(statistics::Path::board, size);
}

[[gnu::cold]] void count_exchange(const Group& group, std::span<const ConstBytes> outgoing) {
  std::size_t total = 0;
  for (std::size_t member = 0; member < outgoing.size(); ++member) {
    const std::size_t size = outgoing[member].size();
    if (size != 0) statistics::count(statistics::Kind::collective, group.ranks()[member], size);
    total += size;
  }
  count_collective(group, total);
}

}  // namespace

void barrier(Group& group) {
  if (statistics::is_on()) count_with_board(group, 0);
  Plan& plan = group.plan();
  if (plan.spans_nodes()) return barrier_across_nodes(plan);
  if (Board* const board = plan.board()) on_board::barrier(*board);
}

void broadcast(Group& group, Bytes data, int root) {
  if (data.empty()) return;
  if (statistics::is_on()) count_with_board(group, group.own_index() == root ? data.size() : 0);
  Plan& plan = group.plan();
  if (plan.spans_nodes()) broadcast_among_nodes(plan, data, root);
  if (Board* const board = plan.board()) {
    const bool is_roots_node = plan.node_of(root) == plan.own_node();
    on_board::broadcast(*board, data, is_roots_node ? plan.seat_of(root) : 0);
  }
}

void allreduce(Group& group, const void* terms, void* result, std::size_t count,
               const Reduction& reduction) {
  if (count * reduction.element_size == 0) return;
  if (statistics::is_on()) count_with_board(group, count * reduction.element_size);
  const auto* const in = static_cast<const std::byte*>(terms);
  auto* const out = static_cast<std::byte*>(result);
  Plan& plan = group.plan();
  if (Board* const board = board_for_all(plan, reduction)) [[likely]] {
    return on_board::reduce(*board, in, out, count, reduction, on_board::everyone);
  }
  allreduce_in_levels(plan, in, out, count, reduction);
}

void reduce(Group& group, const void* terms, void* result, std::size_t count,
            const Reduction& reduction, int root) {
  const std::size_t size = count * reduction.element_size;
  if (size == 0) return;
  if (statistics::is_on()) count_with_board(group, size);
  if (Board* const board = board_for_all(group.plan(), reduction)) {
    return on_board::reduce(*board, static_cast<const std::byte*>(terms),
                            static_cast<std::byte*>(result), count, reduction, root);
  }
  const bool is_root = group.own_index() == root;
  const Scratch unwanted(is_root ? 0 : size);
  allreduce_in_levels(group.plan(), static_cast<const std::byte*>(terms),
                      is_root ? static_cast<std::byte*>(result) : unwanted.data(), count,
                      reduction);
}

void scan(Group& group, const void* terms, void* result, std::size_t count,
          const Reduction& reduction, Scan kind) {
  if (count * reduction.element_size == 0) return;
  if (statistics::is_on()) count_collective(group, count * reduction.element_size);
  by_mail::scan({group.name(), group.ranks(), group.own_index()},
                static_cast<const std::byte*>(terms), static_cast<std::byte*>(result), count,
                reduction, kind);
}

void allgather(Group& group, ConstBytes own, std::span<const Bytes> parts) {
  if (statistics::is_on()) count_with_board(group, own.size());
  Plan& plan = group.plan();
  if (plan.spans_nodes() || plan.board() == nullptr) return allgather_in_levels(plan, own, parts);
  on_board::allgather(*plan.board(), own, parts);
}

void allgather(Group& group, ConstBytes own, void* all) {
  const SmallArray<Bytes, 32> parts(group.ranks().size());
  for (std::size_t member = 0; member < group.ranks().size(); ++member) {
    parts[member] = {static_cast<std::byte*>(all) + member * own.size(), own.size()};
  }
  allgather(group, own, parts.span());
}

void exchange(Group& group, std::span<const ConstBytes> outgoing, std::span<const Bytes> incoming) {
  if (statistics::is_on()) count_exchange(group, outgoing);
  by_mail::exchange({group.name(), group.ranks(), group.own_index()}, outgoing, incoming);
}

}  // namespace isomer::collectives

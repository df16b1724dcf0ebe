// Broadcast and allgather on a node. Short data goes through the cells. Long data is copied
// straight from its owner's buffer if that is mapped, and otherwise through its owner's stage,
// which is filled with the next piece while the others read the last.
#include <algorithm>

#include "collectives/algorithms/algorithms.hpp"
#include "collectives/node_steps.hpp"
#include "diagnostics/statistics.hpp"

namespace isomer::collectives {
namespace {

Buffer piece_at(Schedule& schedule, const Buffer& data, std::size_t done) {
  return done < data.size
             ? schedule.slice(data, done, std::min(NodeCells::piece_size, data.size - done))
             : Buffer();
}

void end_staging(const Call& call, std::size_t size) {
  call.cells->barrier(call.schedule, size);
  call.cells->end_staging();
}

void broadcast_long(const Call& call, const Buffer& data, int root) {
  auto& [schedule, topology, cells] = call;
  const bool is_root = topology.local().own == root;
  const NodeCells::Buffers roots =
      cells->begin_staging(schedule, data.size, is_root ? data : Buffer(), {})[root];
  if (roots.terms != nullptr && !is_root) schedule.copy(data, {roots.terms, data.size});
  for (std::size_t done = 0; roots.terms == nullptr && done < data.size;
       done += NodeCells::piece_size) {
    const Buffer piece = piece_at(schedule, data, done);
    cells->begin(schedule, 0, data.size);
    if (is_root) schedule.copy(cells->piece(roots, piece.size), piece);
    cells->arrive(schedule);
    if (is_root) continue;
    cells->await_one(schedule, root);
    schedule.copy(piece, cells->piece(roots, piece.size));
  }
  end_staging(call, data.size);
}

/// Each member starts with its next neighbour, so that no line is everybody's first.
template <class Visit>
void for_each_other(const Peers& peers, Visit visit) {
  for (int distance = 1; distance < peers.size(); ++distance)
    visit(peers.position_after(peers.own, distance));
}

void allgather_long(const Call& call, const Parts& all, std::size_t longest) {
  Schedule& schedule = call.schedule;
  NodeCells& cells = *call.cells;
  const Peers local = call.topology.local();
  const Buffer own = all.of(local.own, schedule);
  const auto buffers = cells.begin_staging(schedule, longest, own, {});
  const bool are_mapped = std::ranges::all_of(buffers, &NodeCells::Buffers::terms);
  if (are_mapped) {
    for_each_other(local, [&](int member) {
      schedule.copy(all.of(member, schedule), {buffers[member].terms, all.size_of(member)});
    });
  }
  for (std::size_t done = 0; !are_mapped && done < longest; done += NodeCells::piece_size) {
    const std::size_t size = std::min(NodeCells::piece_size, longest - done);
    cells.begin(schedule, 0, longest);
    schedule.copy(cells.piece(buffers[local.own], size), piece_at(schedule, own, done));
    cells.arrive(schedule);
    cells.await_all(schedule);
    for_each_other(local, [&](int member) {
      schedule.copy(piece_at(schedule, all.of(member, schedule), done),
                    cells.piece(buffers[member], size));
    });
  }
  end_staging(call, longest);
}

}  // namespace

void node_broadcast(const Call& call, const Buffer& data, int root) {
  auto& [schedule, topology, cells] = call;
  if (cells == nullptr) return knomial_broadcast(schedule, topology.local(), data, root);
  const bool is_root = topology.local().own == root;
  if (statistics::is_on()) statistics::count(statistics::Path::node_cells, is_root ? data.size : 0);
  data.size > NodeCells::cell_size ? broadcast_long(call, data, root)
                                   : cells->broadcast(schedule, data, root);
}

void node_allgather(const Call& call, const Parts& all) {
  Schedule& schedule = call.schedule;
  NodeCells& cells = *call.cells;
  const Peers local = call.topology.local();
  std::size_t longest = all.size_of(local.own);
  if (statistics::is_on()) statistics::count(statistics::Path::node_cells, longest);
  for_each_other(local, [&](int member) { longest = std::max(longest, all.size_of(member)); });
  if (longest > NodeCells::cell_size) return allgather_long(call, all, longest);
  cells.begin(schedule, longest, longest);
  schedule.copy(cells.cell(local.own, longest), all.of(local.own, schedule));
  cells.arrive(schedule);
  cells.await_all(schedule);
  for_each_other(local, [&](int member) {
    schedule.copy(all.of(member, schedule), cells.cell(member, longest));
  });
}

}  // namespace isomer::collectives

#include "collectives/blocking.hpp"

#include "collectives/node_steps.hpp"

namespace isomer::collectives {
namespace {

using layout::buffer_at;

/// The direct path into the step that a schedule would take.
[[gnu::always_inline]] inline bool try_reduce_in_cells(Group& group, const Buffer& terms,
                                                       const Buffer& result, std::size_t count,
                                                       const layout::Reduction& reduction) {
  NodeCells* const cells = group.cells_of_all();
  if (cells == nullptr || terms.size == 0 ||
      !is_short_reduction(cells->tree(), terms.size, reduction))
    return false;
  StepsInSharedMemory steps{group.name().context, &reduction, count};
  cells->reduce(steps, terms, result);
  wake_watchers();
  return true;
}

[[gnu::noinline]] void barrier_by_schedule(Group& group) {
  run_blocking(group, [](const Call& call) { barrier(call); });
}

[[gnu::noinline]] void broadcast_by_schedule(Group& group, Bytes data, int root) {
  run_blocking(group, [&](const Call& call) { broadcast(call, Buffer::of(data), root); });
}

[[gnu::noinline]] void reduce_by_schedule(Group& group, Buffer terms, Buffer result,
                                          const layout::Reduction& reduction, int root) {
  run_blocking(group, [&](const Call& call) {
    call.schedule.reduction = reduction;
    root == everyone ? allreduce(call, terms, result) : reduce(call, terms, result, root);
  });
}

}  // namespace

void barrier(Group& group) {
  NodeCells* const cells = group.cells_of_all();
  if (cells == nullptr) return barrier_by_schedule(group);
  StepsInSharedMemory steps{group.name().context};
  cells->barrier(steps);
  wake_watchers();
}

void broadcast(Group& group, Bytes data, int root) {
  NodeCells* const cells = group.cells_of_all();
  if (cells == nullptr || data.empty() || data.size() > NodeCells::cell_size)
    return broadcast_by_schedule(group, data, root);
  StepsInSharedMemory steps{group.name().context};
  cells->broadcast(steps, Buffer::of(data), root);
  wake_watchers();
}

void reduce(Group& group, const void* terms, void* result, std::size_t count,
            const layout::Reduction& reduction, int root) {
  const Buffer given = buffer_at(terms, count * reduction.element_size);
  const Buffer wanted =
      buffer_at(result, root == everyone || root == group.own_index() ? given.size : 0);
  if (!try_reduce_in_cells(group, given, wanted, count, reduction))
    reduce_by_schedule(group, given.in_registers(), wanted.in_registers(), reduction, root);
}

void allreduce(Group& group, const void* terms, void* result, std::size_t count,
               const layout::Reduction& reduction) {
  reduce(group, terms, result, count, reduction, everyone);
}

void allgather(Group& group, ConstBytes own, void* all) {
  const Parts parts(buffer_at(all, static_cast<std::size_t>(group.size()) * own.size()),
                    own.size());
  run_blocking(group, [&](const Call& call) { allgather(call, Buffer::of(own), parts); });
}

}  // namespace isomer::collectives

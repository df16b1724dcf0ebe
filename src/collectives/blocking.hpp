// Blocking collectives on a group. Callers do not hold the progress lock, and their buffers are
// free on return. Those on plain bytes are here for short; collectives.hpp says what each does.
#pragma once

#include "collectives/blocking_schedule.hpp"
#include "collectives/group.hpp"
#include "diagnostics/statistics.hpp"

namespace isomer::collectives {

/// Calls `add_steps(call)`, whose steps are taken as they are added.
template <class AddSteps>
void run_blocking(Group& group, AddSteps add_steps) {
  BlockingSchedule schedule(group.name());
  add_steps(Call{schedule, group.topology(), group.cells()});
  if (statistics::is_on()) count_collective(group.name(), schedule.contribution);
  schedule.finish();
}

void barrier(Group& group);
void broadcast(Group& group, Bytes data, int root);

/// `result` is `terms` or apart from it. In `reduce` it matters on `root` only.
void allreduce(Group& group, const void* terms, void* result, std::size_t count,
               const layout::Reduction& reduction);
void reduce(Group& group, const void* terms, void* result, std::size_t count,
            const layout::Reduction& reduction, int root);

/// For parts of one size that follow each other in `all`. `own` may lie in its place there.
void allgather(Group& group, ConstBytes own, void* all);

}  // namespace isomer::collectives

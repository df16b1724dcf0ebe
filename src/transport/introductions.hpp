// Making processes reachable that have not started together. Callers hold no lock.
#pragma once

#include <functional>
#include <vector>

#include "job/guests.hpp"
#include "job/job.hpp"

namespace isomer::transport {

/// For a rank that starts alone: lets the others of its job find it.
void publish_introduction();

/// Reaches those of `members` that are of our own job, by what they have published. Each of them
/// does the same, sooner or later.
void reach_ranks(const RankList& members);

/// Gives every process's `own`, in one order throughout.
using Allgather = std::function<std::vector<job::Value>(ConstBytes own)>;

struct Introduced {
  RankList processes;  // in that order
  processes::Hold hold;
};

/// Collective over processes of any jobs, which can afterwards all reach each other. If it fails
/// on one, it fails on all.
Introduced introduce(const Allgather& allgather);

}  // namespace isomer::transport

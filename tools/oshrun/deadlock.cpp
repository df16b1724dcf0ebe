#include "deadlock.hpp"

#include <algorithm>

namespace isomer::oshrun {
namespace {

constexpr std::uint64_t polls_that_settle = 20;

bool may_end(const ThreadWait& wait, const std::vector<bool>& may_act, bool anybody_may_act) {
  if (wait.ranks.empty()) return anybody_may_act;
  const auto acts = [&](int rank) { return may_act[static_cast<std::size_t>(rank)]; };
  return wait.needs_all ? std::ranges::all_of(wait.ranks, acts)
                        : std::ranges::any_of(wait.ranks, acts);
}

/// Walks depth first from `rank`, and leaves a cycle in `path` if it finds one.
bool walk_to_cycle(const JobState& job, std::vector<bool>& is_unvisited, int rank,
                   std::vector<int>& path) {
  if (const auto again = std::ranges::find(path, rank); again != path.end()) {
    path.erase(path.begin(), again);
    return true;
  }
  if (!is_unvisited[static_cast<std::size_t>(rank)]) return false;
  is_unvisited[static_cast<std::size_t>(rank)] = false;
  path.push_back(rank);
  for (const ThreadWait& wait : job[static_cast<std::size_t>(rank)].waits) {
    for (const int next : wait.ranks) {
      // A wait for any of several names its own rank too, but not as a likely sender.
      if (next == rank && wait.ranks.size() > 1) continue;
      if (walk_to_cycle(job, is_unvisited, next, path)) return true;
    }
  }
  path.pop_back();
  return false;
}

}  // namespace

bool has_stood_still(const RankState& earlier, const RankState& later,
                     std::chrono::nanoseconds time) {
  return earlier.kind == RankState::Kind::blocked && later.kind == RankState::Kind::blocked &&
         std::ranges::equal(earlier.waits, later.waits, [&](const auto& before, const auto& now) {
           return before.identity == now.identity && now.idle >= time &&
                  now.polls >= before.polls + polls_that_settle;
         });
}

Deadlock find_deadlock(const JobState& job, const std::vector<bool>& is_still) {
  std::vector<bool> may_act(job.size());
  bool anybody_may_act = false;
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (std::size_t rank = 0; rank < job.size(); ++rank) {
      if (may_act[rank] || job[rank].kind == RankState::Kind::gone) continue;
      const auto ends = [&](const ThreadWait& wait) {
        return may_end(wait, may_act, anybody_may_act);
      };
      if (is_still[rank] && std::ranges::none_of(job[rank].waits, ends)) continue;
      may_act[rank] = has_grown = anybody_may_act = true;
    }
  }

  Deadlock found;
  std::vector<bool> is_stuck(job.size());
  for (std::size_t rank = 0; rank < job.size(); ++rank) {
    is_stuck[rank] = is_still[rank] && !may_act[rank];
    if (is_stuck[rank]) found.ranks.push_back(static_cast<int>(rank));
  }
  for (const int rank : found.ranks) {
    if (walk_to_cycle(job, is_stuck, rank, found.cycle)) break;
  }
  return found;
}

}  // namespace isomer::oshrun

#include "strict/release_order.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

namespace isomer::strict {
namespace {

/// What the operations that have been taken for one target ask of the older ones.
struct TargetsDemands {
  bool needs(const Delayed& older) const noexcept {
    return must_follow(newest_kept != 0 ? Order::kept : Order::by_fences, fences, older);
  }

  // Ages count from 1, for the newest in the queue.
  std::size_t newest = 0;
  std::size_t newest_kept = 0;
  std::uint64_t fences = 0;
};

}  // namespace

Release take_release(std::vector<Delayed>& queue,
                     const std::function<bool(const Delayed&)>& selects) {
  // By target, by fences, by age, and the older first among those that go as one.
  using Turn = std::tuple<std::size_t, std::uint64_t, std::size_t, std::size_t>;
  std::vector<Turn> turns;
  std::vector<bool> is_taken(queue.size());
  std::map<ProcessId, TargetsDemands> demands;
  for (std::size_t age = 1; age <= queue.size(); ++age) {
    const std::size_t index = queue.size() - age;
    const Delayed& operation = queue[index];
    TargetsDemands& at_target = demands[operation.target];
    if (!selects(operation) && !at_target.needs(operation)) continue;
    const bool is_kept = operation.order == Order::kept;
    if (at_target.newest == 0) at_target.newest = age;
    if (is_kept && at_target.newest_kept == 0) at_target.newest_kept = age;
    if (operation.order != Order::none)
      at_target.fences = std::max(at_target.fences, operation.fences);
    turns.emplace_back(at_target.newest, operation.fences, is_kept ? at_target.newest_kept : age,
                       index);
    is_taken[index] = true;
  }
  if (turns.empty()) return {};

  const Turn newest = turns.front();
  std::ranges::sort(turns);
  Release release{{}, static_cast<std::size_t>(std::ranges::find(turns, newest) - turns.begin())};
  for (const Turn& turn : turns) release.operations.push_back(std::move(queue[std::get<3>(turn)]));
  std::vector<Delayed> rest;
  for (std::size_t index = 0; index < queue.size(); ++index) {
    if (!is_taken[index]) rest.push_back(std::move(queue[index]));
  }
  queue = std::move(rest);
  return release;
}

}  // namespace isomer::strict

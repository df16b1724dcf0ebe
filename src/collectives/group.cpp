#include "collectives/group.hpp"

#include <unistd.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <tuple>
#include <utility>

#include "collectives/arena_cells.hpp"
#include "diagnostics/statistics.hpp"
#include "job/job.hpp"
#include "progress/wait.hpp"
#include "transport/shm/control_block.hpp"
#include "util/immortal.hpp"

namespace isomer::collectives {
namespace {

/// Groups that are the same range share one, so a copy of a communicator takes constant memory.
struct SharedHierarchies {
  std::mutex mutex;
  std::map<std::tuple<int, int, int>, std::weak_ptr<const Hierarchy>>
      by_range;  // first, last and size
  std::size_t size_to_tidy_at = 0;
};
Immortal<SharedHierarchies> shared;

std::shared_ptr<const Hierarchy> hierarchy_of(const RankList& members) {
  const auto make = [&] {
    return std::make_shared<const Hierarchy>(
        members, [](ProcessId process) { return job::node_of(process); });
  };
  if (!members.is_range()) return make();
  const std::lock_guard guard(shared->mutex);
  if (shared->by_range.size() >= shared->size_to_tidy_at) {
    std::erase_if(shared->by_range, [](const auto& entry) { return entry.second.expired(); });
    shared->size_to_tidy_at = 2 * shared->by_range.size() + 1;
  }
  auto& known = shared->by_range[{members.front(), members[members.size() - 1], members.size()}];
  std::shared_ptr<const Hierarchy> hierarchy = known.lock();
  if (!hierarchy) known = hierarchy = make();
  return hierarchy;
}

std::shared_ptr<const Hierarchy> hierarchy_of_strangers(const RankList& members) {
  std::map<std::uint64_t, int> numbers;
  return std::make_shared<const Hierarchy>(members, [&](ProcessId process) {
    return numbers.try_emplace(processes::host_of(process).value(), numbers.size()).first->second;
  });
}

/// Strangers have not agreed on a model, so they choose by what all of them know.
Topology::Basis basis_for_strangers(const RankList& members) {
  static const model::Tuning built_in{model::Parameters{}};
  static const model::ForcedAlgorithms none{};
  return {std::ranges::count_if(members, processes::is_local) > sysconf(_SC_NPROCESSORS_ONLN),
          &built_in, &none};
}

CacheDomain published_domain(ProcessId process) {
  const transport::ControlBlock& theirs = transport::control_block_of(process);
  // It may still be starting. Acquire: it has written its domain before.
  wait_without_polling([&] { return theirs.is_open.load(std::memory_order_acquire); });
  return theirs.domain;
}

}  // namespace

struct Group::Site {
  Site(const RankList& members, int own, const Envelope& name, bool has_met)
      : topology(
            members, own, has_met ? hierarchy_of(members) : hierarchy_of_strangers(members),
            published_domain,
            has_met ? Topology::Basis{model::ranks_share_cores} : basis_for_strangers(members)),
        cells(topology, name) {}

  Topology topology;
  ArenaCells cells;
};

Group::Group(Envelope name, RankList members)
    : members_(std::move(members)),
      own_index_(members_.find(processes::self())),
      name_(name),
      guests_(members_, processes::Hold::Kind::connection),
      has_guests_(processes::has_guests(members_)),
      has_met_(job::has_met() && !has_guests_) {}

Group::~Group() = default;

const Topology& Group::survey() {
  site_ = std::make_unique<Site>(members_, own_index_, name_, has_met_);
  topology_ = &site_->topology;
  if (topology_->local().size() > 1) cells_ = &site_->cells;
  if (!topology_->spans_nodes() && !statistics::is_on()) cells_of_all_ = cells_;
  return *topology_;
}

}  // namespace isomer::collectives

#include "collectives/group.hpp"

#include <algorithm>
#include <atomic>

#include "collectives/plan.hpp"
#include "diagnostics/awaited.hpp"
#include "job/job.hpp"
#include "matching/context_facts.hpp"

namespace isomer::collectives {

std::string GroupName::label() const {
  switch (kind) {
    case Kind::team: return "a team";
    case Kind::active_set: return "an active set";
    case Kind::window: return "a window";
    case Kind::communicator: break;
  }
  return facts_of_context(first, 0).name;
}

Group::Group(GroupName name, std::vector<int> ranks)
    : name_(name),
      ranks_(std::move(ranks)),
      own_index_(static_cast<int>(std::ranges::find(ranks_, job::rank()) - ranks_.begin())) {}

Group::~Group() = default;

Plan& Group::make_plan() {
  plan_ = std::make_unique<Plan>(Members{name_, ranks_, own_index_});
  return *plan_;
}

}  // namespace isomer::collectives

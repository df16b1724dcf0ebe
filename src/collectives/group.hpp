// The ranks that take part in collectives together: a team, an active set or a communicator.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "job/processes.hpp"

namespace isomer::collectives {

class Plan;

/// Equal on all members, and unlike the name of any other live group that has one of them.
struct GroupName {
  enum class Kind : std::uint8_t { team, active_set, communicator, window };

  Kind kind;
  std::uint64_t first;  // these two are the face's to choose
  std::uint64_t second;

  auto operator<=>(const GroupName&) const = default;

  /// For reports. A communicator's `first` is its context.
  std::string label() const;
};

/// Making and dropping a group are local and wait for nobody; what its members share is set up by
/// its first collective. All members call a group's collectives in the same order, with one thread
/// at a time; other groups may be in use meanwhile. Groups are dropped before `rma::detach`.
class Group {
 public:
  /// `ranks` are the members' ranks in the job, in the group's order, this rank's among them.
  Group(GroupName name, std::vector<int> ranks);
  ~Group();
  Group(const Group&) = delete;
  Group& operator=(const Group&) = delete;

  int size() const noexcept { return static_cast<int>(ranks_.size()); }
  int own_index() const noexcept { return own_index_; }
  int rank_of(int index) const noexcept { return ranks_[static_cast<std::size_t>(index)]; }
  const std::vector<int>& ranks() const noexcept { return ranks_; }
  const GroupName& name() const noexcept { return name_; }

  /// Only before the first collective.
  void rename(const GroupName& name) noexcept { name_ = name; }

  /// Numbers, from 1, the collectives that are put before the checks.
  std::uint64_t count_announcement() noexcept { return ++announcements_; }

  /// For the collectives themselves. The first call is collective.
  Plan& plan() { return plan_ != nullptr ? *plan_ : make_plan(); }

 private:
  Plan& make_plan();

  GroupName name_;
  std::vector<int> ranks_;
  int own_index_;
  std::unique_ptr<Plan> plan_;
  std::uint64_t announcements_ = 0;
};

}  // namespace isomer::collectives

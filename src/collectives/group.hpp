// The ranks that take part in collectives together: a team, an active set or a communicator.
#pragma once

#include <cstdint>
#include <memory>

#include "collectives/collectives.hpp"
#include "collectives/transfers.hpp"
#include "job/guests.hpp"
#include "matching/context_facts.hpp"
#include "mpi_device/unexpected.hpp"

namespace isomer::collectives {

/// Making and dropping a group are local and wait for nobody; what its members share is set up by
/// its first collective. All members call a group's collectives in the same order, with one thread
/// at a time; other groups may be in use meanwhile. Groups are dropped before `detach`.
class Group {
 public:
  /// `name` is the envelope of its blocking collectives. It is equal on all members, and unlike
  /// that of any other live group that has one of them. This process is among `members`.
  Group(Envelope name, RankList members);
  ~Group();
  Group(const Group&) = delete;
  Group& operator=(const Group&) = delete;

  /// The name of a group whose members have agreed on a `processes::unique_number`.
  static Envelope name_for(Traffic kind, std::uint64_t number,
                           int tag = device::blocking_tag) noexcept {
    return {number * kinds_of_traffic + static_cast<matching::ContextId>(kind), tag};
  }

  int size() const noexcept { return members_.size(); }
  int own_index() const noexcept { return own_index_; }
  ProcessId rank_of(int index) const noexcept { return members_[index]; }
  const RankList& ranks() const noexcept { return members_; }
  const Envelope& name() const noexcept { return name_; }

  bool has_guests() const noexcept { return has_guests_; }

  /// Whether its members are of one job, and have started together.
  bool has_met() const noexcept { return has_met_; }

  /// From here on, to lose one of its guests is no fault.
  void disconnect() { guests_ = {members_, processes::Hold::Kind::name}; }

  /// For a copy that its members make at different times, some of them perhaps after the job has
  /// met.
  void copy_standing(const Group& original) noexcept { has_met_ = original.has_met_; }

  /// Only before its first collective.
  void rename(Envelope name) noexcept { name_ = name; }

  /// For a communicator's next collective that does not block.
  Envelope take_envelope() noexcept {
    return {name_.context, 1 + static_cast<int>(envelopes_taken_++ % INT32_MAX)};
  }

  /// Numbers, from 1, the collectives that are put before the checks.
  std::uint64_t count_announcement() noexcept { return ++announcements_; }
  std::uint64_t announcements() const noexcept { return announcements_; }

  const Topology& topology() { return site_ != nullptr ? *topology_ : survey(); }

  /// Null if no other member is on this node.
  NodeCells* cells() {
    topology();
    return cells_;
  }

  /// The same, but only if all members are on this node, and nothing is counted. It is also null
  /// before the first collective.
  NodeCells* cells_of_all() const noexcept { return cells_of_all_; }

 private:
  struct Site;

  const Topology& survey();

  RankList members_;
  int own_index_;
  std::uint32_t envelopes_taken_ = 0;
  Envelope name_;
  NodeCells* cells_of_all_ = nullptr;
  NodeCells* cells_ = nullptr;
  const Topology* topology_ = nullptr;
  processes::Hold guests_;      // outlasts the site, which may lie in a guest's memory
  std::unique_ptr<Site> site_;  // owns those three
  std::uint64_t announcements_ = 0;
  bool has_guests_;
  bool has_met_;
};

}  // namespace isomer::collectives

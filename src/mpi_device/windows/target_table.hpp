// What the members of a window know of each other. A node keeps it once, in its first member's
// arena.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>

#include "job/job.hpp"
#include "job/rank_list.hpp"
#include "matching/key.hpp"
#include "platform/cpu.hpp"
#include "rma/window_keys.hpp"
#include "symmetric_heap/address.hpp"
#include "symmetric_heap/common_block.hpp"

namespace isomer::device {

/// The fields of a lock's state: see locks.hpp.
constexpr std::uint64_t one_shared = 1;
constexpr std::uint64_t one_exclusive = std::uint64_t{1} << 21;
constexpr std::uint64_t one_claim = std::uint64_t{1} << 42;
constexpr std::uint64_t claims_waived = std::uint64_t{1} << 63;
constexpr std::uint64_t any_shared = one_exclusive - one_shared;
constexpr std::uint64_t any_exclusive = one_claim - one_exclusive;
constexpr std::uint64_t any_claim = claims_waived - one_claim;

struct LockWords {
  std::uint64_t state;
  std::uint64_t eldest;  // the seniority of the waiter whose turn it is, or 0
};

/// One member's words, in its own arena. Ranks on other nodes reach those before `updating` by
/// messages.
struct alignas(false_sharing_range) Control {
  LockWords lock;
  LockWords lock_all;          // only member 0's is used,
  std::uint64_t claims_made;   // and only its count, which gives waiters their seniority
  std::uint64_t keeper;        // 0, or 1 more than a member: see kept_lock.hpp
  std::uint64_t refuser;       // the same: one who has refused an access of this member's
  std::atomic<bool> updating;  // the lock that every accumulate takes
  std::atomic<std::uint32_t> detachments;
};

struct TargetInfo {
  std::uint64_t address;  // of its memory, in its own process
  std::uint64_t size;
  std::int64_t unit;                       // of displacements
  std::optional<symmetric::Place> shared;  // where its node's ranks find that memory,
  std::int32_t host;                       // in this member's segments
  std::uint64_t control;                   // an offset in its arena
  std::uint16_t region;  // that its memory is exposed as; also its notification queue
  std::uint16_t control_region;
};

class TargetTable {
 public:
  /// The block holds each member's `TargetInfo`, and then room for keys if they are on several
  /// nodes.
  static std::size_t block_size_for(std::size_t members, bool spans_nodes) noexcept {
    return members * sizeof(TargetInfo) + key_slots_for(members, spans_nodes) * sizeof(KeySlot);
  }

  TargetTable(std::unique_ptr<arena::CommonBlock> block, std::size_t members,
              bool spans_nodes) noexcept
      : block_(std::move(block)),
        members_(block_->data<TargetInfo>()),
        key_slots_(reinterpret_cast<KeySlot*>(block_->data<TargetInfo>() + members),
                   key_slots_for(members, spans_nodes)) {}

  rma::WindowKeys keys(bool may_expire) const noexcept { return {key_slots_, may_expire}; }

  const TargetInfo& operator[](int member) const noexcept { return members_[member]; }

 private:
  using KeySlot = rma::WindowKeys::Slot;

  /// The ranks of a node may differ in whether they have a card, so this does not ask.
  static std::size_t key_slots_for(std::size_t members, bool spans_nodes) noexcept {
    return spans_nodes ? rma::WindowKeys::slots_for(members) : 0;
  }

  std::unique_ptr<arena::CommonBlock> block_;
  const TargetInfo* members_;
  std::span<KeySlot> key_slots_;
};

struct WindowMembers {
  RankList processes;
  int own;
  matching::ContextId context;  // of their collectives, which names them in reports
};

}  // namespace isomer::device

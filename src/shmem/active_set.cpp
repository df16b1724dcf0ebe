#include "shmem/active_set.hpp"

#include <bit>
#include <cstdint>
#include <map>
#include <mutex>
#include <utility>

#include "job/job.hpp"
#include "progress/per_thread.hpp"
#include "shmem/library.hpp"
#include "shmem/team.hpp"
#include "shmem/triplet.hpp"
#include "symmetric_heap/address.hpp"
#include "util/error.hpp"

namespace isomer::shmem {
namespace {

using collectives::Group;
using GroupName = std::pair<matching::ContextId, int>;

std::mutex active_sets_mutex;

/// Grows when the groups are dropped, which makes every thread's last one stale.
unsigned active_set_era = 1;

/// It has no end, since calls are made during `exit`.
std::map<GroupName, Group>& active_set_groups() {
  static auto* const groups = new std::map<GroupName, Group>;
  return *groups;
}

Triplet members_of(const ActiveSet& set) {
  const int log_stride = set.size == 1 ? 0 : set.log_stride;
  const bool stride_fits = log_stride >= 0 && log_stride < 31;
  const Triplet members{set.start, stride_fits ? 1 << log_stride : 0, set.size};
  if (!members.fits(job::size())) {
    fail("PE_start {}, logPE_stride {} and PE_size {} name no active set among {} PEs", set.start,
         set.log_stride, set.size, job::size());
  }
  if (!members.contains(job::rank())) {
    fail("this PE is not in the active set of PE_start {}, logPE_stride {} and PE_size {}",
         set.start, set.log_stride, set.size);
  }
  return members;
}

/// The members cannot have agreed on a number, so one is made of 22 bits for the start, 23 for the
/// size and 5 for the stride's logarithm. `sync`, which tells concurrent calls apart, fills the
/// rest and the tag.
collectives::Envelope name_of(Triplet members, symmetric::Place sync) {
  const std::uint64_t log_stride = std::countr_zero(static_cast<unsigned>(members.stride));
  const std::uint64_t word = sync.offset / sizeof(long) * symmetric::max_regions + sync.region;
  const std::uint64_t number = static_cast<std::uint64_t>(members.start) |
                               static_cast<std::uint64_t>(members.size) << 22U | log_stride << 45U |
                               word >> 31U << 50U;
  return Group::name_for(Traffic::active_set, number, static_cast<int>(word & INT32_MAX));
}

Group& find_or_make_group(const ActiveSet& set) {
  require_initialized();
  const Triplet members = members_of(set);
  symmetric::Place sync{};
  if (thread_level() == SHMEM_THREAD_MULTIPLE) {
    sync = symmetric::locate(set.sync, sizeof(long), job::rank(), symmetric::Access::write);
  } else if (members.size == job::size()) {
    return world_group();
  }

  const collectives::Envelope name = name_of(members, sync);
  const std::lock_guard guard(active_sets_mutex);
  return active_set_groups()
      .try_emplace({name.context, name.tag}, name,
                   RankList::range(members.start, members.size, members.stride))
      .first->second;
}

}  // namespace

Group& group_of(const ActiveSet& set) {
  struct Last {
    ActiveSet set;
    unsigned era;
    Group* group;
  };
  Last& last = per_thread<Last>();

  // Programs alternate between two pSync arrays, which matter only to concurrent threads.
  const ActiveSet key{set.start, set.log_stride, set.size,
                      thread_level() == SHMEM_THREAD_MULTIPLE ? set.sync : nullptr};
  if (last.era != active_set_era || last.set != key) {
    last = {key, active_set_era, &find_or_make_group(key)};
  }
  return *last.group;
}

void forget_active_sets() {
  active_set_groups().clear();
  ++active_set_era;
}

}  // namespace isomer::shmem

#include "mpi_device/windows/target_table.hpp"

#include <algorithm>
#include <vector>

#include "collectives/collectives.hpp"
#include "transport/endpoint.hpp"

namespace isomer::device {

int first_on_node(const collectives::Group& group) noexcept {
  return static_cast<int>(std::ranges::find_if(group.ranks(), processes::is_local) -
                          group.ranks().begin());
}

TargetTable::TargetTable(collectives::Group& group, const TargetInfo& own) {
  struct Entry {
    TargetInfo member;
    std::size_t targets;  // from the first member of each node
  };
  const std::size_t size = group.ranks().size();
  const int keeper = first_on_node(group);
  const bool keeps = keeper == group.own_index();
  const auto users = static_cast<int>(std::ranges::count_if(group.ranks(), processes::is_local));
  const Entry entry{own, keeps ? arena::CommonBlock::make(size * sizeof(TargetInfo), users) : 0};
  std::vector<Entry> entries(size);
  collectives::allgather(group, bytes_of(entry), entries.data());

  block_.emplace(group.rank_of(keeper), entries[static_cast<std::size_t>(keeper)].targets);
  members_ = block_->data<TargetInfo>();
  if (keeps) std::ranges::transform(entries, block_->data<TargetInfo>(), &Entry::member);
  collectives::barrier(group);
}

}  // namespace isomer::device

#include "mpi_device/windows/roster.hpp"

#include <algorithm>
#include <vector>

#include "collectives/collectives.hpp"
#include "rma/channel.hpp"

namespace isomer::device {

int first_on_node(const collectives::Group& group) noexcept {
  return static_cast<int>(std::ranges::find_if(group.ranks(), rma::is_local) -
                          group.ranks().begin());
}

Roster::Roster(collectives::Group& group, const Member& own) {
  struct Entry {
    Member member;
    std::size_t roster;  // from the first member of each node
  };
  const std::size_t size = group.ranks().size();
  const int keeper = first_on_node(group);
  const bool keeps = keeper == group.own_index();
  const auto users = static_cast<int>(std::ranges::count_if(group.ranks(), rma::is_local));
  const Entry entry{own, keeps ? arena::CommonBlock::make(size * sizeof(Member), users) : 0};
  std::vector<Entry> entries(size);
  collectives::allgather(group, bytes_of(entry), entries.data());

  block_.emplace(group.rank_of(keeper), entries[static_cast<std::size_t>(keeper)].roster);
  members_ = block_->data<Member>();
  if (keeps) std::ranges::transform(entries, block_->data<Member>(), &Entry::member);
  collectives::barrier(group);
}

}  // namespace isomer::device

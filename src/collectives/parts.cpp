#include "collectives/collectives.hpp"

namespace isomer::collectives {

std::size_t Parts::total_size() const noexcept {
  std::size_t total = whole_.size;
  for (const Buffer& part : list_) total += part.size;
  return total;
}

void Parts::append_to(layout::Joined& joined, int first, int count) const {
  if (are_equal_)
    return joined.append(whole_, static_cast<std::size_t>(first) * each_,
                         static_cast<std::size_t>(count) * each_);
  for (const Buffer& part : list_.subspan(first, count)) joined.append(part);
}

void Parts::append_to(layout::Joined& joined, const RankList& members) const {
  if (members.is_range() && members[members.size() - 1] - members.front() == members.size() - 1) {
    return append_to(joined, members.front(), members.size());
  }
  for (const int member : members) append_to(joined, member, 1);
}

void Parts::append_to(layout::Joined& joined, const Hierarchy& nodes, int first, int count) const {
  const int start = nodes.members_before(first);
  if (nodes.is_in_blocks())
    return append_to(joined, start, nodes.members_before(first + count) - start);
  for (int node = first; node < first + count; ++node) append_to(joined, nodes.members_on(node));
}

}  // namespace isomer::collectives

// Round robin, for hosts and for the parts of one.
#pragma once

#include <numeric>
#include <vector>

namespace isomer::oshrun {

/// Deals `count` ranks in turn, and gives the index of each one's taker. A taker is passed over
/// once it has had its `room`, so fewer are dealt if the room runs out.
inline std::vector<int> deal(const std::vector<int>& room, int count) {
  std::vector<int> takers(room.size());
  std::iota(takers.begin(), takers.end(), 0);
  std::vector<int> dealt;
  for (int round = 0; !takers.empty() && std::ssize(dealt) < count; ++round) {
    std::erase_if(takers, [&](int taker) { return room[taker] <= round; });
    dealt.insert(dealt.end(), takers.begin(), takers.end());
  }
  if (std::ssize(dealt) > count) dealt.resize(count);
  return dealt;
}

}  // namespace isomer::oshrun

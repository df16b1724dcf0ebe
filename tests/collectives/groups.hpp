// Runs a test on groups whose members lie over the job in different ways.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>

#include "support/core_world.hpp"

namespace isomer::collectives {

using testing_support::pattern;

/// The whole job in order, the whole job with its odd ranks first, and those ranks alone.
template <class Test>
void for_each_group(Test test) {
  std::vector<int> odd_first = testing_support::all_ranks();
  const auto even =
      std::stable_partition(odd_first.begin(), odd_first.end(), [](int rank) { return rank % 2; });
  std::uint64_t number = 0;
  for (const std::vector<int>& ranks :
       {testing_support::all_ranks(), odd_first, std::vector(odd_first.begin(), even)}) {
    SCOPED_TRACE(testing::Message() << "group " << ++number);
    if (std::ranges::count(ranks, job::rank()) == 0) continue;
    Group group = testing_support::group_of(ranks, number);
    test(group);
  }
}

template <class Lists>
std::vector<Buffer> buffers_of(const Lists& lists) {
  std::vector<Buffer> buffers;
  buffers.reserve(lists.size());
  for (const ConstBytes list : lists) buffers.push_back(Buffer::of(list));
  return buffers;
}

template <class Outgoing, class Incoming>
void exchange_lists(Group& group, const Outgoing& outgoing, const Incoming& incoming) {
  run_blocking(group, [&](const Call& call) {
    alltoall(call, Parts(buffers_of(outgoing)), Parts(buffers_of(incoming)));
  });
}

inline bool same_bytes(ConstBytes left, ConstBytes right) {
  return left.size() == right.size() &&
         (left.empty() || std::memcmp(left.data(), right.data(), left.size()) == 0);
}

}  // namespace isomer::collectives

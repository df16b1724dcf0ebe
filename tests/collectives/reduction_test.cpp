#include <cmath>
#include <limits>

#include "collectives/composition.hpp"
#include "collectives/groups.hpp"

namespace isomer::collectives {
namespace {

/// The terms of the members from `first` up to `end`, composed.
std::vector<std::byte> composition_of(int first, int end, std::size_t count) {
  std::vector<std::byte> bytes(count * sizeof(Affine));
  auto* const functions = reinterpret_cast<Affine*>(bytes.data());
  for (std::uint32_t at = 0; at < count; ++at) {
    Affine total{1, 0};
    for (auto member = static_cast<std::uint32_t>(first); member != static_cast<std::uint32_t>(end);
         ++member) {
      total = composed(total, {2 * member + 3, at + member * member});
    }
    functions[at] = total;
  }
  return bytes;
}

/// Calls `test(terms, result, count)` with misaligned buffers, private and symmetric, apart and in
/// place, of sizes that take each algorithm.
template <class Test>
void for_each_buffer(const Group& group, Test test) {
  constexpr std::size_t room = 256 * kibibyte;
  static std::array<std::byte, 2 * room> symmetric_memory;
  std::vector<std::byte> private_memory(2 * room);
  for (const std::size_t count : {1, 8, 24'001}) {
    const auto own = composition_of(group.own_index(), group.own_index() + 1, count);
    for (std::byte* const memory : {private_memory.data() + 1, symmetric_memory.data() + 1}) {
      for (const std::size_t apart : {room, std::size_t{0}}) {
        SCOPED_TRACE(testing::Message() << count << " elements, " << apart << " bytes apart");
        std::memcpy(memory, own.data(), own.size());
        test(memory, Bytes(memory + apart, own.size()), count);
      }
    }
  }
}

TEST(Allreduce, KeepsTheMembersInOrder) {
  for_each_group([](Group& group) {
    for_each_buffer(group, [&](const std::byte* terms, Bytes result, std::size_t count) {
      allreduce(group, terms, result.data(), count, composition);
      EXPECT_TRUE(same_bytes(result, composition_of(0, group.size(), count)));
    });
  });
}

TEST(Reduce, WritesOnlyOnTheRoot) {
  for_each_group([](Group& group) {
    const int root = group.size() - 1;
    const bool is_root = group.own_index() == root;
    for_each_buffer(group, [&](const std::byte* terms, Bytes result, std::size_t count) {
      reduce(group, terms, is_root ? result.data() : nullptr, count, composition, root);
      EXPECT_TRUE(!is_root || same_bytes(result, composition_of(0, group.size(), count)));
    });
  });
}

void compose_up_to_each(Group& group, const std::byte* terms, Bytes result, Scan kind) {
  run_blocking(group, [&](const Call& call) {
    call.schedule.reduction = composition;
    scan(call, Buffer::of({terms, result.size()}), Buffer::of(result), kind);
  });
}

TEST(Scans, CoverTheMembersUpToEach) {
  for_each_group([](Group& group) {
    const int own = group.own_index();
    for_each_buffer(group, [&](const std::byte* terms, Bytes result, std::size_t count) {
      compose_up_to_each(group, terms, result, Scan::inclusive);
      EXPECT_TRUE(same_bytes(result, composition_of(0, own + 1, count)));
    });
    for_each_buffer(group, [&](const std::byte* terms, Bytes result, std::size_t count) {
      const std::vector before(result.begin(), result.end());
      compose_up_to_each(group, terms, result, Scan::exclusive);
      EXPECT_TRUE(same_bytes(result, own == 0 ? before : composition_of(0, own, count)));
    });
  });
}

TEST(Allreduce, TakesElementsLargerThanAPiece) {
  constexpr std::size_t count = 10'000;
  const layout::Reduction all_at_once{
      [](const void* left, const void* right, void* out, std::size_t elements, const void* state) {
        composition.kernel(left, right, out, elements * count, state);
      },
      count * sizeof(Affine), false};
  for_each_group([&](Group& group) {
    auto data = composition_of(group.own_index(), group.own_index() + 1, count);
    allreduce(group, data.data(), data.data(), 1, all_at_once);
    EXPECT_TRUE(same_bytes(data, composition_of(0, group.size(), count)));
  });
}

TEST(Allreduce, GivesEveryRankTheSameBitsEveryTime) {
  const auto sum = layout::reduction_for<double>(layout::Operation::sum);
  for_each_group([&](Group& group) {
    const double term = std::pow(-3.7, 9 * (group.own_index() % 3)) / (group.own_index() + 3);
    std::vector<double> totals(group.ranks().size());
    double first = 0;
    allreduce(group, &term, &first, 1, sum);
    for (int round = 0; round < 20; ++round) {
      double total = 0;
      allreduce(group, &term, &total, 1, sum);
      allgather(group, bytes_of(total), totals.data());
      EXPECT_EQ(totals, std::vector(totals.size(), first));
    }
  });
}

}  // namespace
}  // namespace isomer::collectives

#include <cfloat>
#include <cmath>
#include <complex>
#include <optional>

#include "shmem/ring.hpp"

namespace pe_ring {
namespace {

TEST(Collectives, ABroadcastFillsTheRootToo) {
  const Symmetric<int> source(3);
  const Symmetric<int> dest(3);
  source[0] = source[1] = source[2] = me() + 1;
  for (int root = 0; root < pes(); ++root) {
    EXPECT_EQ(shmem_broadcast(SHMEM_TEAM_WORLD, dest.at(), source.at(), 2, root), 0);
    EXPECT_THAT(dest.values(), ElementsAre(root + 1, root + 1, 0));
  }
}

TEST(Collectives, CollectTakesACountFromEachPe) {
  const Symmetric<short> source(pes());
  const Symmetric<short> dest(pes() * pes());
  std::fill_n(source.at(), me(), me());
  shmem_collect(SHMEM_TEAM_WORLD, dest.at(), source.at(), me());
  std::vector<short> expected;
  for (int pe = 0; pe < pes(); ++pe) expected.insert(expected.end(), pe, static_cast<short>(pe));
  expected.resize(dest.values().size());
  EXPECT_EQ(dest.values(), expected);
}

TEST(Collectives, FcollectFollowsTheTeamsOrder) {
  const Symmetric<long> source;
  const Symmetric<long> dest(pes());
  source[0] = me();
  shmem_team_t team = reversed_world();
  shmem_fcollect(team, dest.at(), source.at(), 1);
  for (int index = 0; index < pes(); ++index) EXPECT_EQ(dest[index], pes() - 1 - index);
  shmem_team_destroy(team);
}

TEST(Collectives, AllToAllTransposesWithAnyStrides) {
  for (const auto& [to, from] : {std::pair{1, 1}, {3, 2}, {1, 2}}) {
    const int count = 2 * pes();
    const Symmetric<int> source(count * from);
    const Symmetric<int> dest(count * to);
    for (int index = 0; index < count; ++index) source[index * from] = 100 * (me() + 1) + index;
    shmem_alltoalls(SHMEM_TEAM_WORLD, dest.at(), source.at(), to, from, 2);
    for (int place = 0; place < count * to; ++place) {
      const int index = place / to;
      EXPECT_EQ(dest[place], place % to != 0 ? 0 : 100 * (index / 2 + 1) + 2 * me() + index % 2);
    }
  }
}

TEST(Collectives, EachReductionAppliesItsOwnOperation) {
  const Symmetric<unsigned> word;
  const auto term = [](int pe) { return static_cast<unsigned>(pe) * 3 + 5; };
  const auto expect = [&](auto reduce, auto combine) {
    word[0] = term(me());
    EXPECT_EQ(reduce(SHMEM_TEAM_WORLD, word.at(), word.at(), 1), 0);
    unsigned expected = term(0);
    for (int pe = 1; pe < pes(); ++pe) expected = combine(expected, term(pe));
    EXPECT_EQ(word[0], expected);
  };
  expect(shmem_uint_and_reduce, std::bit_and{});
  expect(shmem_uint_or_reduce, std::bit_or{});
  expect(shmem_uint_xor_reduce, std::bit_xor{});
  expect(shmem_uint_sum_reduce, std::plus{});
  expect(shmem_uint_prod_reduce, std::multiplies{});
  expect(shmem_uint_min_reduce, std::ranges::min);
  expect(shmem_uint_max_reduce, std::ranges::max);
}

TEST(Collectives, ComplexNumbersMultiplyAsSuch) {
  const Symmetric<std::complex<double>> number;
  number[0] = {0, 2};
  auto* const as_in_c = reinterpret_cast<double _Complex*>(number.at());
  shmem_prod_reduce(SHMEM_TEAM_WORLD, as_in_c, as_in_c, 1);
  std::complex<double> expected = 1;
  for (int pe = 0; pe < pes(); ++pe) expected *= std::complex<double>{0, 2};
  EXPECT_EQ(number[0], expected);
}

TEST(Collectives, TakeTheComplexNumbersOfCxx) {
  const Symmetric<std::complex<double>> wide(2);
  const Symmetric<std::complex<float>> narrow(2);
  wide[0] = narrow[0] = {1, 2};
  shmem_sum_reduce(SHMEM_TEAM_WORLD, wide.at(1), wide.at(), 1);
  shmem_complexf_sum_inscan(SHMEM_TEAM_WORLD, narrow.at(1), narrow.at(), 1);
  EXPECT_EQ(wide[1], std::complex<double>(pes(), 2 * pes()));
  EXPECT_EQ(narrow[1], std::complex<float>(me() + 1, 2 * (me() + 1)));

  static long sync[SHMEM_REDUCE_SYNC_SIZE];
  static std::complex<double> work[SHMEM_REDUCE_MIN_WRKDATA_SIZE];
  shmem_complexd_prod_to_all(wide.at(1), wide.at(), 1, 0, 0, pes(), work, sync);
  std::complex<double> product = 1;
  for (int pe = 0; pe < pes(); ++pe) product *= wide[0];
  EXPECT_EQ(wide[1], product);
}

// Another template of one number is not taken for a complex one.
template <class T>
constexpr bool can_be_summed = requires(T* data) {
  shmem_sum_reduce(SHMEM_TEAM_WORLD, data, data, 1);
};
static_assert(can_be_summed<std::complex<float>> && !can_be_summed<std::optional<float>>);

TEST(Collectives, AFloatingPointOverflowGivesInfinity) {
  const Symmetric<float> number;
  number[0] = FLT_MAX;
  shmem_sum_reduce(SHMEM_TEAM_WORLD, number.at(), number.at(), 1);
  EXPECT_EQ(number[0], pes() == 1 ? FLT_MAX : INFINITY);
}

TEST(Collectives, ScansSumThePesBeforeThisOne) {
  for (const int count : {1, 20000}) {
    const Symmetric<double> terms(count);
    const Symmetric<double> sums(count);
    std::fill_n(terms.at(), count, me() + 1);
    const int before = me() * (me() + 1) / 2;
    EXPECT_EQ(shmem_sum_inscan(SHMEM_TEAM_WORLD, sums.at(), terms.at(), count), 0);
    EXPECT_THAT(sums.values(), Each(before + me() + 1));
    EXPECT_EQ(shmem_sum_exscan(SHMEM_TEAM_WORLD, terms.at(), terms.at(), count), 0);
    EXPECT_THAT(terms.values(), Each(before));
  }
}

TEST(Collectives, EmptyOnesNeedNoBuffers) {
  EXPECT_EQ(shmem_broadcastmem(SHMEM_TEAM_WORLD, nullptr, nullptr, 0, 0), 0);
  EXPECT_EQ(shmem_collectmem(SHMEM_TEAM_WORLD, nullptr, nullptr, 0), 0);
  EXPECT_EQ(shmem_alltoallsmem(SHMEM_TEAM_WORLD, nullptr, nullptr, 2, 2, 0), 0);
  EXPECT_EQ(shmem_int_sum_exscan(SHMEM_TEAM_WORLD, nullptr, nullptr, 0), 0);
}

}  // namespace
}  // namespace pe_ring

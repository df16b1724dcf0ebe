#include <numeric>
#include <vector>

#include "mpi/world.hpp"

namespace mpi_test {
namespace {

using DerivedTypes = World;
using testing::ElementsAre;

TEST_F(DerivedTypes, CarryALongMessageAfterTheyAreFreed) {
  constexpr int blocks = 50'000;
  MPI_Datatype pairs = MPI_DATATYPE_NULL;
  MPI_Datatype backwards = MPI_DATATYPE_NULL;
  MPI_Type_vector(blocks / 2, 2, 3, MPI_INT, &pairs);
  MPI_Type_vector(blocks, 1, -2, MPI_INT, &backwards);
  MPI_Type_commit(&pairs);
  MPI_Type_commit(&backwards);
  std::vector<int> out(2 * blocks);
  std::iota(out.begin(), out.end(), 0);
  std::vector<int> in(2 * blocks, -1);
  std::vector<int> expected = in;
  for (int at = 0; at < blocks; ++at) expected[2 * (blocks - at) - 1] = at / 2 * 3 + at % 2;

  std::array<MPI_Request, 2> requests{};
  MPI_Irecv(&in.back(), 1, backwards, last - rank, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Isend(out.data(), 1, pairs, last - rank, 0, MPI_COMM_WORLD, &requests[1]);
  MPI_Type_free(&pairs);
  MPI_Type_free(&backwards);
  EXPECT_EQ(pairs, MPI_DATATYPE_NULL);
  ASSERT_TRUE(succeeds(MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE)));
  EXPECT_EQ(in, expected);
}

TEST_F(DerivedTypes, OfOneBlockKeepTheirOffsetAndTheirExtent) {
  const int whole = 4;
  const int part = 2;
  const int start = 1;
  MPI_Datatype middle = MPI_DATATYPE_NULL;
  MPI_Type_create_subarray(1, &whole, &part, &start, MPI_ORDER_C, MPI_INT, &middle);
  MPI_Type_commit(&middle);
  const std::array mine{7, rank, rank + 10, 7};
  std::vector<int> all(4 * size, -1);
  MPI_Allgather(mine.data(), 1, middle, all.data(), 1, middle, MPI_COMM_WORLD);
  std::vector<int> expected;
  for (int from = 0; from < size; ++from)
    expected.insert(expected.end(), {-1, from, from + 10, -1});
  EXPECT_EQ(all, expected);
  MPI_Type_free(&middle);
}

TEST_F(DerivedTypes, MayHoldAbsoluteAddresses) {
  int whole = rank;
  double real = rank + 0.5;
  const int lengths[] = {1, 1};
  const MPI_Datatype types[] = {MPI_INT, MPI_DOUBLE};
  MPI_Aint places[2];
  MPI_Get_address(&whole, &places[0]);
  MPI_Get_address(&real, &places[1]);
  MPI_Datatype both = MPI_DATATYPE_NULL;
  MPI_Type_create_struct(2, lengths, places, types, &both);
  MPI_Type_commit(&both);
  EXPECT_TRUE(succeeds(MPI_Bcast(MPI_BOTTOM, 1, both, last, MPI_COMM_WORLD)));
  EXPECT_EQ(whole, last);
  EXPECT_EQ(real, last + 0.5);
  MPI_Type_free(&both);
}

TEST_F(DerivedTypes, MayBeLargerThanAnyMemory) {
  constexpr MPI_Count count = MPI_Count{1} << 50;
  MPI_Datatype huge = MPI_DATATYPE_NULL;
  MPI_Type_vector_c(count, 1, 3, MPI_SHORT_INT, &huge);
  EXPECT_TRUE(succeeds(MPI_Type_commit(&huge)));
  int small = 0;
  MPI_Count large = 0;
  MPI_Type_size(huge, &small);
  MPI_Type_size_x(huge, &large);
  EXPECT_EQ(small, MPI_UNDEFINED);
  EXPECT_EQ(large, 6 * count);
  MPI_Type_free(&huge);
}

TEST_F(DerivedTypes, TellTheirContentsAfterTheirPartsAreFreed) {
  MPI_Datatype part = MPI_DATATYPE_NULL;
  MPI_Datatype whole = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(5, MPI_INT, &part);
  MPI_Type_create_hvector(2, 3, 400, part, &whole);
  MPI_Type_free(&part);
  std::array<int, 4> envelope{};
  MPI_Type_get_envelope(whole, &envelope[0], &envelope[1], &envelope[2], &envelope[3]);
  EXPECT_THAT(envelope, ElementsAre(2, 1, 1, MPI_COMBINER_HVECTOR));
  std::array<int, 2> integers{};
  MPI_Aint stride = 0;
  ASSERT_TRUE(succeeds(MPI_Type_get_contents(whole, 2, 1, 1, integers.data(), &stride, &part)));
  EXPECT_THAT(integers, ElementsAre(2, 3));
  EXPECT_EQ(stride, 400);
  MPI_Datatype basic = MPI_DATATYPE_NULL;
  MPI_Type_get_contents(part, 1, 0, 1, integers.data(), nullptr, &basic);
  EXPECT_EQ(integers[0], 5);
  EXPECT_EQ(basic, MPI_INT);
  EXPECT_TRUE(succeeds(MPI_Type_free(&part)));
  MPI_Type_free(&whole);
}

TEST_F(DerivedTypes, KeepLargeCountsApart) {
  const MPI_Count whole = 9;
  const MPI_Count part = 4;
  const MPI_Count start = 2;
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_create_subarray_c(1, &whole, &part, &start, MPI_ORDER_C, MPI_INT, &type);
  std::array<MPI_Count, 4> sizes{};
  int combiner = 0;
  MPI_Type_get_envelope_c(type, &sizes[0], &sizes[1], &sizes[2], &sizes[3], &combiner);
  EXPECT_THAT(sizes, ElementsAre(2, 0, 3, 1));
  std::array<int, 2> integers{};
  std::array<MPI_Count, 3> counts{};
  MPI_Datatype old = MPI_DATATYPE_NULL;
  MPI_Type_get_contents_c(type, 2, 0, 3, 1, integers.data(), nullptr, counts.data(), &old);
  EXPECT_THAT(integers, ElementsAre(1, MPI_ORDER_C));
  EXPECT_THAT(counts, ElementsAre(9, 4, 2));
  EXPECT_TRUE(fails(MPI_Type_get_envelope(type, &combiner, &combiner, &combiner, &combiner),
                    MPI_ERR_TYPE, "_c form"));
  MPI_Type_free(&type);
}

TEST_F(DerivedTypes, TakeAUsersOperationButNoPredefinedOne) {
  MPI_Datatype ends = MPI_DATATYPE_NULL;
  MPI_Type_vector(2, 1, 2, MPI_INT, &ends);
  MPI_Type_commit(&ends);
  MPI_Op add = MPI_OP_NULL;
  MPI_Op_create(
      [](void* left, void* right, int* count, MPI_Datatype*) {
        for (int at = 0; at < 3 * *count; at += at % 3 == 0 ? 2 : 1) {
          static_cast<int*>(right)[at] += static_cast<int*>(left)[at];
        }
      },
      1, &add);
  std::array values{1, 7, 2, 3, 7, 4};
  MPI_Allreduce(MPI_IN_PLACE, values.data(), 2, ends, add, MPI_COMM_WORLD);
  EXPECT_THAT(values, ElementsAre(size, 7, 2 * size, 3 * size, 7, 4 * size));
  EXPECT_TRUE(fails(MPI_Reduce_local(&values[0], &values[3], 1, ends, MPI_SUM), MPI_ERR_OP,
                    "does not apply"));
  MPI_Op_free(&add);
  MPI_Type_free(&ends);
}

TEST_F(DerivedTypes, FortransKindsActAsPredefined) {
  MPI_Datatype kind = MPI_DATATYPE_NULL;
  MPI_Datatype again = MPI_DATATYPE_NULL;
  MPI_Type_create_f90_real(7, MPI_UNDEFINED, &kind);
  MPI_Type_create_f90_real(7, MPI_UNDEFINED, &again);
  EXPECT_EQ(kind, again);
  double sum = 1.5;
  EXPECT_TRUE(succeeds(MPI_Allreduce(MPI_IN_PLACE, &sum, 1, kind, MPI_SUM, MPI_COMM_WORLD)));
  EXPECT_EQ(sum, 1.5 * size);
  EXPECT_TRUE(fails(MPI_Type_free(&kind), MPI_ERR_TYPE, "is predefined"));
}

TEST_F(DerivedTypes, FortransSixteenBitNumbersAreReduced) {
  constexpr std::uint16_t two = 0x4000;
  constexpr std::uint16_t three = 0x4200;
  constexpr std::uint16_t five = 0x4500;
  constexpr std::uint16_t six = 0x4600;
  constexpr std::uint16_t twelve = 0x4a00;
  constexpr std::uint16_t minus = 0x8000;
  using Halves = std::array<std::uint16_t, 2>;
  const auto reduced = [](Halves left, Halves right, MPI_Datatype type, MPI_Op op) {
    EXPECT_TRUE(succeeds(MPI_Reduce_local(&left, &right, type == MPI_REAL2 ? 2 : 1, type, op)));
    return right;
  };
  const Halves left{two, minus | two};
  const Halves right{three, minus | three};
  EXPECT_THAT(reduced(left, right, MPI_REAL2, MPI_SUM), ElementsAre(five, minus | five));
  EXPECT_THAT(reduced(left, right, MPI_REAL2, MPI_PROD), ElementsAre(six, six));
  EXPECT_THAT(reduced(left, right, MPI_REAL2, MPI_MIN), ElementsAre(two, minus | three));
  EXPECT_THAT(reduced(left, right, MPI_REAL2, MPI_MAX), ElementsAre(three, minus | two));
  EXPECT_THAT(reduced(left, right, MPI_COMPLEX4, MPI_SUM), ElementsAre(five, minus | five));
  EXPECT_THAT(reduced(left, right, MPI_COMPLEX4, MPI_PROD), ElementsAre(0, minus | twelve));
}

/// mpi4py's tests expect 477 bytes or more, as if the inner type's padding were data.
TEST_F(DerivedTypes, ArePaddedFromTheirLastEntryAndNotFromThePaddingOfAPart) {
  MPI_Datatype inner = MPI_DATATYPE_NULL;
  MPI_Datatype outer = MPI_DATATYPE_NULL;
  MPI_Aint lower = 0;
  MPI_Aint extent = 0;
  MPI_Type_create_hvector(3, 4, 25, MPI_INT, &inner);
  MPI_Type_get_extent(inner, &lower, &extent);
  EXPECT_EQ(extent, 68);  // its entries end at 66
  MPI_Type_create_hvector(2, 3, 273, inner, &outer);
  MPI_Type_get_extent(outer, &lower, &extent);
  EXPECT_EQ(extent, 476);  // and these at 273 + 2 * 68 + 66
  MPI_Type_free(&inner);
  MPI_Type_free(&outer);
}

TEST_F(DerivedTypes, PredefinedOnesAreFoundByTheirProperties) {
  MPI_Datatype found = MPI_DATATYPE_NULL;
  MPI_Type_match_size(MPI_TYPECLASS_COMPLEX, 16, &found);
  EXPECT_EQ(found, MPI_COMPLEX16);
  MPI_Type_match_size(MPI_TYPECLASS_COMPLEX, 4, &found);
  EXPECT_EQ(found, MPI_COMPLEX4);
  MPI_Type_match_size(MPI_TYPECLASS_REAL, 2, &found);
  EXPECT_EQ(found, MPI_REAL2);
  MPI_Type_get_value_index(MPI_SHORT, MPI_INT, &found);
  EXPECT_EQ(found, MPI_SHORT_INT);
  MPI_Type_get_value_index(MPI_INT, MPI_FLOAT, &found);
  EXPECT_EQ(found, MPI_DATATYPE_NULL);
}

}  // namespace
}  // namespace mpi_test

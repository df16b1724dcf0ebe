#include <limits>

#include "mpi/world.hpp"
#include "support/checked.hpp"

namespace mpi_test {
namespace {

class BadDatatypes : public World {
 protected:
  MPI_Datatype type = MPI_DATATYPE_NULL;
  const int one = 1;
  const int four = 4;
};

TEST_F(BadDatatypes, ConstructorsCheckTheirArguments) {
  EXPECT_TRUE(fails(MPI_Type_contiguous(-3, MPI_INT, &type), MPI_ERR_COUNT, "-3"));
  EXPECT_TRUE(fails(MPI_Type_vector(0, -2, 1, MPI_INT, &type), MPI_ERR_ARG, "length -2"));
  EXPECT_TRUE(fails(MPI_Type_contiguous(0, MPI_DATATYPE_NULL, &type), MPI_ERR_TYPE, "NULL"));
  EXPECT_TRUE(fails(MPI_Type_contiguous(1, MPI_INT, nullptr), MPI_ERR_ARG, "newtype"));
  EXPECT_TRUE(fails(MPI_Type_indexed(1, &one, nullptr, MPI_INT, &type), MPI_ERR_ARG, "displace"));
  EXPECT_TRUE(fails(MPI_Type_create_f90_integer(39, &type), MPI_ERR_ARG, "39"));
  EXPECT_TRUE(fails(MPI_Type_match_size(MPI_TYPECLASS_REAL, 3, &type), MPI_ERR_ARG, "size 3"));
  EXPECT_EQ(type, MPI_DATATYPE_NULL);
}

TEST_F(BadDatatypes, ArraysMustHoldTheirParts) {
  const auto subarray = [&](int dimensions, const int* part, int order) {
    return MPI_Type_create_subarray(dimensions, &four, part, &one, order, MPI_INT, &type);
  };
  EXPECT_TRUE(fails(subarray(-1, &one, MPI_ORDER_C), MPI_ERR_DIMS, "ndims -1"));
  EXPECT_TRUE(fails(subarray(1, &four, MPI_ORDER_C), MPI_ERR_ARG, "4 elements from index 1"));
  EXPECT_TRUE(fails(subarray(1, &one, 77), MPI_ERR_ARG, "order 77"));
  const auto darray = [&](int processes, int which, int way) {
    return MPI_Type_create_darray(processes, which, 1, &four, &way, &one, &one, MPI_ORDER_C,
                                  MPI_INT, &type);
  };
  EXPECT_TRUE(fails(darray(1, 1, MPI_DISTRIBUTE_CYCLIC), MPI_ERR_RANK, "rank 1"));
  EXPECT_TRUE(fails(darray(2, 1, MPI_DISTRIBUTE_CYCLIC), MPI_ERR_ARG, "grid of 1"));
  EXPECT_TRUE(fails(darray(1, 0, MPI_DISTRIBUTE_BLOCK), MPI_ERR_ARG, "at least 4"));
  EXPECT_TRUE(fails(darray(1, 0, 77), MPI_ERR_ARG, "77"));
}

TEST_F(BadDatatypes, OverflowIsAnError) {
  constexpr MPI_Count most = std::numeric_limits<MPI_Count>::max();
  const MPI_Count far_apart[] = {-most, most - 8};
  for (const int code : {MPI_Type_contiguous_c(most / 2, MPI_INT, &type),
                         MPI_Type_vector_c(2, 1, most / 2, MPI_INT, &type),
                         MPI_Type_vector_c(most / 2, 1, 0, MPI_INT, &type),
                         MPI_Type_create_hindexed_block_c(2, 1, far_apart, MPI_INT, &type),
                         MPI_Type_create_resized(MPI_INT, most, 1, &type)}) {
    EXPECT_TRUE(fails(code, MPI_ERR_VALUE_TOO_LARGE, "does not fit"));
  }
}

TEST_F(BadDatatypes, NestingHasALimitUpToWhichTypesWork) {
  MPI_Type_dup(MPI_CHAR, &type);
  const int lengths[] = {1, 1};
  for (MPI_Aint depth = 1; depth < 2048; ++depth) {
    const MPI_Aint places[] = {2, 0};
    MPI_Datatype parts[] = {type, MPI_CHAR};
    ASSERT_TRUE(succeeds(MPI_Type_create_struct(2, lengths, places, parts, &type)));
    MPI_Type_free(&parts[0]);
  }
  MPI_Datatype deeper = MPI_DATATYPE_NULL;
  EXPECT_TRUE(fails(MPI_Type_dup(type, &deeper), MPI_ERR_TYPE, "2048"));
  MPI_Type_commit(&type);
  std::string text(4096, '.');
  text[4094] = 'a';
  text[0] = 'z';
  std::string packed(2048, ' ');
  int position = 0;
  MPI_Pack(text.data(), 1, type, packed.data(), 2048, &position, MPI_COMM_SELF);
  EXPECT_EQ(packed, 'a' + std::string(2046, '.') + 'z');
  MPI_Type_free(&type);
}

TEST_F(BadDatatypes, AreUsedOnlyBetweenCommitAndFree) {
  int value = 0;
  MPI_Type_contiguous(1, MPI_INT, &type);
  EXPECT_TRUE(fails(MPI_Send(&value, 1, type, 0, 0, MPI_COMM_SELF), MPI_ERR_TYPE, "committed"));
  MPI_Datatype holder = MPI_DATATYPE_NULL;
  MPI_Type_dup(type, &holder);
  MPI_Datatype stale = type;
  MPI_Type_free(&type);
  EXPECT_TRUE(fails(MPI_Type_commit(&stale), MPI_ERR_TYPE, "datatype"));
  EXPECT_TRUE(fails(MPI_Type_get_contents(holder, 0, 0, 0, nullptr, nullptr, &type), MPI_ERR_ARG,
                    "room for 0"));
  MPI_Type_free(&holder);
  type = MPI_INT;
  EXPECT_TRUE(fails(MPI_Type_free(&type), MPI_ERR_TYPE, "MPI_INT is predefined"));
}

TEST_F(BadDatatypes, PackingStaysInsideItsBuffer) {
  int value = 0;
  std::array<char, 8> packed{};
  int position = 5;
  EXPECT_TRUE(fails(MPI_Pack(&value, 1, MPI_INT, packed.data(), 8, &position, MPI_COMM_SELF),
                    MPI_ERR_TRUNCATE, "4 bytes at position 5"));
  EXPECT_TRUE(fails(MPI_Unpack(packed.data(), 4, &position, &value, 1, MPI_INT, MPI_COMM_SELF),
                    MPI_ERR_ARG, "position 5 is outside"));
  EXPECT_TRUE(fails(MPI_Unpack(nullptr, 9, &position, &value, 1, MPI_INT, MPI_COMM_SELF),
                    MPI_ERR_BUFFER, "inbuf"));
  EXPECT_EQ(position, 5);
}

TEST_F(BadDatatypes, AnyRepresentationPacksAsExternal32) {
  SKIP_UNDER_CHECKS("that ends the job");
  std::array<char, 4> packed{};
  MPI_Aint position = 0;
  EXPECT_TRUE(succeeds(MPI_Pack_external("native", &four, 1, MPI_INT, &packed, 4, &position)));
  EXPECT_THAT(packed, testing::ElementsAre(0, 0, 0, 4));
}

TEST_F(BadDatatypes, ASubarrayWithoutDimensionsIsOneElement) {
  SKIP_UNDER_CHECKS("that ends the job");
  EXPECT_TRUE(succeeds(
      MPI_Type_create_subarray(0, nullptr, nullptr, nullptr, MPI_ORDER_C, MPI_INT, &type)));
  int bytes = 0;
  MPI_Type_size(type, &bytes);
  EXPECT_EQ(bytes, 4);
  MPI_Type_free(&type);
}

}  // namespace
}  // namespace mpi_test

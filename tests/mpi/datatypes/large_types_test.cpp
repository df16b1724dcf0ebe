// Sizes, displacements and positions that no int holds.
#include "mpi/world.hpp"

namespace mpi_test {
namespace {

class LargeTypes : public World {
 protected:
  using Span = std::pair<MPI_Count, MPI_Count>;
  static constexpr MPI_Count far = (MPI_Count{1} << 33) + 8;

  /// Frees the type too. A span is a lower bound and an extent.
  void expect_shape(MPI_Count bytes, Span span, Span true_span) {
    MPI_Count found_bytes = -1;
    MPI_Type_size_c(type, &found_bytes);
    EXPECT_EQ(found_bytes, bytes);
    for (const auto get_extent : {MPI_Type_get_extent_c, MPI_Type_get_extent_x}) {
      Span found{-1, -1};
      get_extent(type, &found.first, &found.second);
      EXPECT_EQ(found, span);
    }
    MPI_Aint bound = -1;
    MPI_Aint extent = -1;
    MPI_Type_get_true_extent(type, &bound, &extent);
    EXPECT_EQ(Span(bound, extent), true_span);
    MPI_Type_free(&type);
  }

  MPI_Datatype type = MPI_DATATYPE_NULL;
};

TEST_F(LargeTypes, BlocksLieFarApart) {
  const std::array lengths{1, 3};
  const std::array<MPI_Aint, 2> displacements{8, far};
  MPI_Type_create_hindexed(2, lengths.data(), displacements.data(), MPI_INT, &type);
  expect_shape(16, {8, far + 4}, {8, far + 4});
  MPI_Type_create_hindexed_block(2, 3, displacements.data(), MPI_INT, &type);
  expect_shape(24, {8, far + 4}, {8, far + 4});
  MPI_Type_create_resized_c(MPI_INT, -far, 2 * far, &type);
  expect_shape(4, {-far, 2 * far}, {0, 4});
}

TEST_F(LargeTypes, BlocksAreLong) {
  const std::array<MPI_Count, 2> lengths{far, 1};
  const std::array<MPI_Count, 2> displacements{0, 2 * far};
  const std::array types{MPI_CHAR, MPI_DOUBLE};
  MPI_Type_create_struct_c(2, lengths.data(), displacements.data(), types.data(), &type);
  expect_shape(far + 8, {0, 2 * far + 8}, {0, 2 * far + 8});

  const MPI_Count whole = 4 * far;
  const int distribution = MPI_DISTRIBUTE_BLOCK;
  const int block = MPI_DISTRIBUTE_DFLT_DARG;
  const int processes = 4;
  MPI_Type_create_darray_c(4, 2, 1, &whole, &distribution, &block, &processes, MPI_ORDER_C,
                           MPI_CHAR, &type);
  expect_shape(far, {0, whole}, {2 * far, far});
}

TEST_F(LargeTypes, PackingCountsInLargeNumbers) {
  MPI_Count bytes = 0;
  MPI_Pack_size_c(far, MPI_INT, MPI_COMM_WORLD, &bytes);
  EXPECT_EQ(bytes, 4 * far);
  MPI_Pack_external_size_c("external32", far, MPI_DOUBLE, &bytes);
  EXPECT_EQ(bytes, 8 * far);

  const std::array values{5, 6, 7};
  std::array<char, 16> packed{};
  MPI_Count position = 4;
  MPI_Pack_c(values.data(), 3, MPI_INT, packed.data(), 16, &position, MPI_COMM_WORLD);
  EXPECT_EQ(position, 16);
  std::array<int, 3> back{};
  position = 4;
  MPI_Unpack_c(packed.data(), 16, &position, back.data(), 3, MPI_INT, MPI_COMM_WORLD);
  EXPECT_EQ(position, 16);
  EXPECT_EQ(back, values);
}

}  // namespace
}  // namespace mpi_test

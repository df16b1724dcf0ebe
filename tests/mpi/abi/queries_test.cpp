#include <cstdint>

#include "mpi/world.hpp"

namespace mpi_test {
namespace {

using AbiQueries = World;

std::string abi_value(MPI_Info info, const char* key) {
  std::array<char, 16> value{};
  int length = value.size();
  int found = 0;
  MPI_Info_get_string(info, key, &length, value.data(), &found);
  return value.data();
}

TEST_F(AbiQueries, GiveTheSizesOfCsTypes) {
  MPI_Info info = MPI_INFO_NULL;
  ASSERT_TRUE(succeeds(MPI_Abi_get_info(&info)));
  EXPECT_EQ(abi_value(info, "mpi_aint_size"), std::to_string(sizeof(void*)));
  EXPECT_EQ(abi_value(info, "mpi_count_size"), "8");
  EXPECT_EQ(abi_value(info, "mpi_offset_size"), "8");
  EXPECT_TRUE(succeeds(MPI_Info_free(&info)));
}

TEST_F(AbiQueries, FortransTypesAreKnownAndFixed) {
  MPI_Info info = MPI_INFO_NULL;
  ASSERT_TRUE(succeeds(MPI_Abi_get_fortran_info(&info)));
  EXPECT_EQ(abi_value(info, "mpi_integer_size"), "4");
  EXPECT_EQ(abi_value(info, "mpi_double_precision_size"), "8");
  EXPECT_EQ(abi_value(info, "mpi_real8_supported"), "true");
  EXPECT_EQ(abi_value(info, "mpi_real2_supported"), "true");
  EXPECT_TRUE(fails(MPI_Abi_set_fortran_info(info), MPI_ERR_ABI, "gfortran"));
  MPI_Info_free(&info);
}

TEST_F(AbiQueries, FortransTruthIsWhatReductionsProduce) {
  std::int32_t yes = -1;
  std::int32_t no = -1;
  int is_set = 0;
  EXPECT_TRUE(succeeds(MPI_Abi_get_fortran_booleans(sizeof yes, &yes, &no, &is_set)));
  EXPECT_TRUE(is_set);
  std::int32_t result = yes;
  MPI_Reduce_local(&yes, &result, 1, MPI_LOGICAL, MPI_LAND);
  EXPECT_EQ(result, yes);
  MPI_Reduce_local(&yes, &result, 1, MPI_LOGICAL, MPI_LXOR);
  EXPECT_EQ(result, no);
  EXPECT_NE(yes, no);
  EXPECT_TRUE(fails(MPI_Abi_set_fortran_booleans(sizeof yes, &yes, &no), MPI_ERR_ABI, "gfortran"));
  EXPECT_TRUE(fails(MPI_Abi_get_fortran_booleans(3, &yes, &no, &is_set), MPI_ERR_ARG, "size 3"));
}

}  // namespace
}  // namespace mpi_test

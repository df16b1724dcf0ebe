// What a datatype says of itself besides its shape.
#include "mpi/world.hpp"

namespace mpi_test {
namespace {

using TypeLabels = World;

TEST_F(TypeLabels, ANameAndAnAttributeAreKept) {
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(2, MPI_INT, &type);
  MPI_Type_set_name(type, "couple");
  std::array<char, MPI_MAX_OBJECT_NAME> name{};
  int length = 0;
  MPI_Type_get_name(type, name.data(), &length);
  EXPECT_STREQ(name.data(), "couple");

  int key = MPI_KEYVAL_INVALID;
  MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, &key, nullptr);
  void* value = nullptr;
  int found = -1;
  MPI_Type_get_attr(type, key, &value, &found);
  EXPECT_EQ(found, 0);
  MPI_Type_set_attr(type, key, &rank);
  MPI_Type_get_attr(type, key, &value, &found);
  EXPECT_EQ(found, 1);
  EXPECT_EQ(value, &rank);
  MPI_Type_free(&type);
  MPI_Type_free_keyval(&key);
}

TEST_F(TypeLabels, AComplexKindRemembersItsPrecisionAndRange) {
  MPI_Datatype type = MPI_DATATYPE_NULL;
  ASSERT_TRUE(succeeds(MPI_Type_create_f90_complex(10, 40, &type)));
  int bytes = 0;
  MPI_Type_size(type, &bytes);
  EXPECT_EQ(bytes, 16);
  std::array<int, 2> arguments{};
  MPI_Type_get_contents(type, 2, 0, 0, arguments.data(), nullptr, nullptr);
  EXPECT_THAT(arguments, testing::ElementsAre(10, 40));
}

}  // namespace
}  // namespace mpi_test

// Deleting an attribute, by its present name and by MPI-1's.
#include "mpi/world.hpp"

namespace mpi_test {
namespace {

using Deletion = World;

int note_deleted_value(MPI_Comm /*comm*/, int /*key*/, void* value, void* noted) {
  *static_cast<void**>(noted) = value;
  return MPI_SUCCESS;
}

TEST_F(Deletion, CallsBackAndRemovesTheValueUnderEitherName) {
  for (const auto erase : {MPI_Comm_delete_attr, MPI_Attr_delete}) {
    void* deleted = nullptr;
    int key = MPI_KEYVAL_INVALID;
    ASSERT_TRUE(succeeds(MPI_Keyval_create(MPI_NULL_COPY_FN, note_deleted_value, &key, &deleted)));
    MPI_Attr_put(MPI_COMM_WORLD, key, &rank);
    void* value = nullptr;
    int found = 0;
    MPI_Attr_get(MPI_COMM_WORLD, key, &value, &found);
    EXPECT_TRUE(found);
    EXPECT_EQ(value, &rank);
    EXPECT_TRUE(succeeds(erase(MPI_COMM_WORLD, key)));
    EXPECT_EQ(deleted, &rank);
    MPI_Attr_get(MPI_COMM_WORLD, key, &value, &found);
    EXPECT_FALSE(found);
    MPI_Keyval_free(&key);
    EXPECT_EQ(key, MPI_KEYVAL_INVALID);
  }
}

}  // namespace
}  // namespace mpi_test

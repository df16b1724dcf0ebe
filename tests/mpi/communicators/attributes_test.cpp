#include "mpi/communicators/family.hpp"

namespace communicators_test {
namespace {

/// Values point into `cells`. A copy points to the next cell.
class Caching : public Family {
 protected:
  int new_key() {
    int key = MPI_KEYVAL_INVALID;
    MPI_Comm_create_keyval(copy, erase<MPI_Comm>, &key, this);
    return key;
  }

  static int* value_of(MPI_Comm comm, int key) {
    int* value = nullptr;
    int found = 0;
    EXPECT_TRUE(succeeds(MPI_Comm_get_attr(comm, key, static_cast<void*>(&value), &found)));
    return found != 0 ? value : nullptr;
  }

  static int copy(MPI_Comm, int, void* self, void* in, void* out, int* flag) {
    *static_cast<int**>(out) = static_cast<int*>(in) + 1;
    *flag = 1;
    return *static_cast<int*>(in) == static_cast<Caching*>(self)->uncopyable ? -77 : MPI_SUCCESS;
  }

  template <class Handle>
  static int erase(Handle, int, void* value, void* self) {
    static_cast<Caching*>(self)->deleted.push_back(*static_cast<int*>(value));
    return static_cast<Caching*>(self)->delete_result;
  }

  int cells[4] = {0, 1, 2, 3};
  Ranks deleted;
  int uncopyable = -1;
  int delete_result = MPI_SUCCESS;
};

TEST_F(Caching, CallbacksRunOnDuplicationReplacementAndFreeing) {
  int keys[] = {new_key(), new_key()};
  MPI_Comm_dup(MPI_COMM_SELF, &made);
  MPI_Comm_set_attr(made, keys[0], &cells[3]);
  MPI_Comm_set_attr(made, keys[0], &cells[0]);
  MPI_Comm_set_attr(made, keys[1], &cells[2]);
  MPI_Comm copy = MPI_COMM_NULL;
  MPI_Comm_dup(made, &copy);
  EXPECT_EQ(value_of(copy, keys[0]), &cells[1]);
  const int stale = keys[0];
  for (int& key : keys) MPI_Comm_free_keyval(&key);
  EXPECT_EQ(keys[0], MPI_KEYVAL_INVALID);
  int again = stale;
  EXPECT_TRUE(succeeds(MPI_Comm_free_keyval(&again)));
  MPI_Comm_free(&made);
  MPI_Comm_free(&copy);
  EXPECT_EQ(deleted, (Ranks{3, 2, 0, 3, 1}));
  EXPECT_TRUE(fails(MPI_Comm_set_attr(MPI_COMM_SELF, stale, cells), MPI_ERR_KEYVAL, "freed"));
}

TEST_F(Caching, ACallbacksErrorFailsTheCall) {
  int keys[] = {new_key(), new_key()};
  MPI_Comm_dup(MPI_COMM_WORLD, &made);
  MPI_Comm_set_attr(made, keys[0], &cells[0]);
  MPI_Comm_set_attr(made, keys[1], &cells[2]);
  uncopyable = 2;
  MPI_Comm copy = MPI_COMM_WORLD;
  EXPECT_TRUE(fails(MPI_Comm_dup(made, &copy), MPI_ERR_OTHER, "returned -77"));
  EXPECT_EQ(copy, MPI_COMM_NULL);
  EXPECT_EQ(deleted, Ranks{1});
  delete_result = MPI_ERR_ARG;
  EXPECT_TRUE(fails(MPI_Comm_free(&made), MPI_ERR_ARG, "delete callback"));
  EXPECT_EQ(value_of(made, keys[1]), &cells[2]);
  delete_result = MPI_SUCCESS;
  MPI_Comm_free(&made);
  for (int& key : keys) MPI_Comm_free_keyval(&key);
}

TEST_F(Caching, DatatypesHaveKeysOfTheirOwn) {
  int key = MPI_KEYVAL_INVALID;
  MPI_Type_create_keyval(MPI_TYPE_DUP_FN, erase<MPI_Datatype>, &key, this);
  MPI_Type_set_attr(MPI_INT, key, &cells[2]);
  MPI_Datatype copy = MPI_DATATYPE_NULL;
  MPI_Type_dup(MPI_INT, &copy);
  MPI_Type_delete_attr(MPI_INT, key);
  MPI_Type_free(&copy);
  EXPECT_EQ(deleted, (Ranks{2, 2}));
  EXPECT_TRUE(fails(MPI_Comm_set_attr(MPI_COMM_SELF, key, cells), MPI_ERR_KEYVAL, "another kind"));
  MPI_Type_free_keyval(&key);
  EXPECT_TRUE(fails(MPI_Type_free_keyval(&key), MPI_ERR_KEYVAL, "MPI_KEYVAL_INVALID"));
}

TEST_F(Caching, PredefinedAttributesCanOnlyBeRead) {
  EXPECT_EQ(*value_of(MPI_COMM_WORLD, MPI_TAG_UB), INT32_MAX);
  EXPECT_EQ(*value_of(MPI_COMM_WORLD, MPI_IO), MPI_ANY_SOURCE);
  EXPECT_GE(*value_of(MPI_COMM_WORLD, MPI_UNIVERSE_SIZE), size);
  int added = 0;
  MPI_Add_error_class(&added);
  int code = 0;
  MPI_Add_error_code(added, &code);
  EXPECT_EQ(*value_of(MPI_COMM_WORLD, MPI_LASTUSEDCODE), added);
  MPI_Remove_error_code(code);
  MPI_Remove_error_class(added);
  EXPECT_TRUE(fails(MPI_Attr_put(MPI_COMM_WORLD, MPI_TAG_UB, cells), MPI_ERR_KEYVAL, "predefined"));
}

}  // namespace
}  // namespace communicators_test

// What a program attaches to a window: attributes, a name, hints and an error handler.
#include "mpi/windows/flavours.hpp"

namespace window_tests {
namespace {

class WindowAttachments : public testing::Test {
 protected:
  const TestWindow window{Flavour::allocated, 8};
  MPI_Win win = window.win;
};

TEST_F(WindowAttachments, AnAttributeStaysUntilItIsDeleted) {
  const auto note = [](MPI_Win, int, void* value, void* noted) {
    *static_cast<void**>(noted) = value;
    return int{MPI_SUCCESS};
  };
  void* deleted = nullptr;
  int key = MPI_KEYVAL_INVALID;
  MPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, note, &key, &deleted);
  MPI_Win_set_attr(win, key, &win);
  void* value = nullptr;
  int found = 0;
  MPI_Win_get_attr(win, key, &value, &found);
  EXPECT_EQ(found, 1);
  EXPECT_EQ(value, &win);
  MPI_Win_delete_attr(win, key);
  EXPECT_EQ(deleted, &win);
  MPI_Win_get_attr(win, key, &value, &found);
  EXPECT_EQ(found, 0);
  MPI_Win_free_keyval(&key);
  EXPECT_EQ(key, MPI_KEYVAL_INVALID);
}

TEST_F(WindowAttachments, ItsNameAndGroupAreGivenBack) {
  MPI_Win_set_name(win, "pane");
  std::array<char, MPI_MAX_OBJECT_NAME> name{};
  int answer = 0;
  MPI_Win_get_name(win, name.data(), &answer);
  EXPECT_STREQ(name.data(), "pane");
  std::array<MPI_Group, 2> groups{MPI_GROUP_NULL, MPI_GROUP_NULL};
  MPI_Win_get_group(win, groups.data());
  MPI_Comm_group(MPI_COMM_WORLD, &groups[1]);
  MPI_Group_compare(groups[0], groups[1], &answer);
  EXPECT_EQ(answer, MPI_IDENT);
  for (MPI_Group& group : groups) MPI_Group_free(&group);
}

TEST_F(WindowAttachments, AHintChanges) {
  MPI_Info info = MPI_INFO_NULL;
  MPI_Info_create(&info);
  MPI_Info_set(info, "accumulate_ordering", "none");
  EXPECT_EQ(MPI_Win_set_info(win, info), MPI_SUCCESS);
  MPI_Info_free(&info);
  MPI_Win_get_info(win, &info);
  std::array<char, 32> value{};
  int found = 0;
  MPI_Info_get(info, "accumulate_ordering", 31, value.data(), &found);
  EXPECT_STREQ(value.data(), "none");
  MPI_Info_free(&info);
}

std::pair<MPI_Win, int> last_window_error;

void note_window_error(MPI_Win* which, int* code, ...) { last_window_error = {*which, *code}; }

TEST_F(WindowAttachments, ItsErrorHandlerIsGivenBackAndCalled) {
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_Win_get_errhandler(win, &handler);
  EXPECT_EQ(handler, MPI_ERRORS_RETURN);
  MPI_Win_create_errhandler(note_window_error, &handler);
  MPI_Win_set_errhandler(win, handler);
  MPI_Errhandler_free(&handler);
  EXPECT_EQ(MPI_Win_call_errhandler(win, MPI_ERR_RMA_SYNC), MPI_SUCCESS);
  EXPECT_EQ(last_window_error, std::pair(win, int{MPI_ERR_RMA_SYNC}));
}

}  // namespace
}  // namespace window_tests

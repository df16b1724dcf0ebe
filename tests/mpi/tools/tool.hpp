// What the tests of the tool interface share.
#pragma once

#include <gmock/gmock.h>
#include <mpi.h>

#include <array>
#include <string>
#include <vector>

namespace mpi_test {

/// The interface is initialized, and MPI's errors stay fatal: no call of it may raise one.
class Tool : public testing::Test {
 protected:
  Tool() {
    int provided = 0;
    EXPECT_EQ(MPI_T_init_thread(MPI_THREAD_MULTIPLE, &provided), MPI_SUCCESS);
    EXPECT_EQ(provided, MPI_THREAD_MULTIPLE);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    next = (rank + 1) % size;
    previous = (rank + size - 1) % size;
  }
  ~Tool() override { EXPECT_EQ(MPI_T_finalize(), MPI_SUCCESS); }

  /// Each rank sends one message to the next.
  void pass(int bytes, int tag = 0) const {
    std::vector<char> data(static_cast<std::size_t>(bytes));
    std::vector<char> room(data.size());
    MPI_Sendrecv(data.data(), bytes, MPI_CHAR, next, tag, room.data(), bytes, MPI_CHAR, previous,
                 tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }

  int rank = 0;
  int size = 0;
  int next = 0;
  int previous = 0;
};

/// Room for a string that a call returns.
struct ToolText {
  std::string text() const { return room.data(); }
  char* data() { return room.data(); }

  std::array<char, 512> room{};
  int length = 512;
};

inline std::vector<std::string> items_of(MPI_T_enum enumeration) {
  int count = 0;
  EXPECT_EQ(MPI_T_enum_get_info(enumeration, &count, nullptr, nullptr), MPI_SUCCESS);
  std::vector<std::string> items;
  for (int index = 0; index < count; ++index) {
    ToolText name;
    int value = -1;
    EXPECT_EQ(MPI_T_enum_get_item(enumeration, index, &value, name.data(), &name.length),
              MPI_SUCCESS);
    EXPECT_EQ(value, index);
    items.push_back(name.text());
  }
  return items;
}

}  // namespace mpi_test

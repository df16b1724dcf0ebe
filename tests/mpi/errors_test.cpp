#include <utility>
#include <vector>

#include "mpi/world.hpp"

namespace mpi_test {
namespace {

using Errors = World;
using testing::ElementsAre;
using testing::Pair;

std::vector<std::pair<MPI_Comm, int>> handled;

void record_error(MPI_Comm* comm, int* code, ...) { handled.emplace_back(*comm, *code); }

TEST_F(Errors, EveryClassHasItsOwnString) {
  for (int code = MPI_SUCCESS; code <= MPI_ERR_ABI; ++code) {
    int error_class = -1;
    MPI_Error_class(code, &error_class);
    EXPECT_EQ(error_class, code);
    EXPECT_THAT(string_of(code), testing::StartsWith("MPI_"));
  }
  EXPECT_THAT(string_of(MPI_ERR_TRUNCATE), testing::StartsWith("MPI_ERR_TRUNCATE: "));
  EXPECT_THAT(string_of(MPI_ERR_WIN), testing::StartsWith("MPI_ERR_WIN: "));
  int error_class = 0;
  EXPECT_TRUE(fails(MPI_Error_class(999, &error_class), MPI_ERR_ARG, "999 is not an error code"));
}

TEST_F(Errors, CatchBadHandlesAndPointers) {
  int out = 0;
  EXPECT_TRUE(fails(MPI_Comm_rank(MPI_COMM_NULL, &out), MPI_ERR_COMM, "is MPI_COMM_NULL"));
  EXPECT_TRUE(fails(MPI_Comm_rank(nullptr, &out), MPI_ERR_COMM, "0x0 is not a valid"));
  EXPECT_TRUE(fails(MPI_Barrier(reinterpret_cast<MPI_Comm>(MPI_INT)), MPI_ERR_COMM, "0x209"));
  EXPECT_TRUE(fails(MPI_Comm_size(MPI_COMM_WORLD, nullptr), MPI_ERR_ARG, "MPI_Comm_size: size is"));
  EXPECT_TRUE(fails(MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRHANDLER_NULL),
                    MPI_ERR_ERRHANDLER, "MPI_ERRHANDLER_NULL"));
}

TEST_F(Errors, GoToTheCommunicatorOrElseToSelf) {
  handled.clear();
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_Comm_create_errhandler(record_error, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
  MPI_Errhandler_free(&handler);
  EXPECT_EQ(handler, MPI_ERRHANDLER_NULL);

  int out = 0;
  EXPECT_EQ(MPI_Bcast(&out, 1, MPI_INT, size, MPI_COMM_WORLD), MPI_ERR_ROOT);
  EXPECT_EQ(MPI_Type_size(MPI_DATATYPE_NULL, &out), MPI_ERR_TYPE);
  EXPECT_EQ(MPI_Barrier(MPI_COMM_NULL), MPI_ERR_COMM);
  EXPECT_EQ(MPI_Comm_call_errhandler(MPI_COMM_WORLD, MPI_ERR_IO), MPI_SUCCESS);
  EXPECT_THAT(handled,
              ElementsAre(Pair(MPI_COMM_WORLD, MPI_ERR_ROOT), Pair(MPI_COMM_SELF, MPI_ERR_TYPE),
                          Pair(MPI_COMM_SELF, MPI_ERR_COMM), Pair(MPI_COMM_WORLD, MPI_ERR_IO)));
}

TEST_F(Errors, HandlerOfSeveralRequestsSeesTheFailedOnesCode) {
  handled.clear();
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_Comm_create_errhandler(record_error, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  MPI_Errhandler_free(&handler);
  char room = 0;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(&room, 1, MPI_BYTE, rank, 0, MPI_COMM_WORLD, &request);
  MPI_Send("ab", 2, MPI_BYTE, rank, 0, MPI_COMM_WORLD);
  EXPECT_EQ(MPI_Waitall(1, &request, MPI_STATUSES_IGNORE), MPI_ERR_IN_STATUS);
  EXPECT_THAT(handled, ElementsAre(Pair(MPI_COMM_WORLD, MPI_ERR_TRUNCATE)));
}

TEST_F(Errors, HandleIsValidOnlyWhileTheProgramHoldsIt) {
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_Comm_create_errhandler(record_error, &handler);
  MPI_Errhandler copy = handler;
  EXPECT_TRUE(fails(MPI_Barrier(reinterpret_cast<MPI_Comm>(copy)), MPI_ERR_COMM, "another kind"));
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  MPI_Errhandler_free(&handler);
  EXPECT_TRUE(fails(MPI_Errhandler_free(&copy), MPI_ERR_ERRHANDLER, "freed"));
  MPI_Comm_get_errhandler(MPI_COMM_WORLD, &handler);
  EXPECT_EQ(handler, copy);
  EXPECT_TRUE(succeeds(MPI_Errhandler_free(&handler)));
}

TEST_F(Errors, ProgramAddsAndRemovesItsOwn) {
  int error_class = 0;
  int code = 0;
  int found = 0;
  MPI_Add_error_class(&error_class);
  MPI_Add_error_code(error_class, &code);
  EXPECT_GT(error_class, MPI_ERR_LASTCODE);
  EXPECT_EQ(string_of(code), "");
  EXPECT_TRUE(succeeds(MPI_Add_error_string(code, std::string(MPI_MAX_ERROR_STRING, 'x').c_str())));
  EXPECT_EQ(string_of(code), std::string(MPI_MAX_ERROR_STRING - 1, 'x'));
  MPI_Add_error_string(code, "the mesh is tangled");
  EXPECT_EQ(string_of(code), "the mesh is tangled");
  MPI_Error_class(code, &found);
  EXPECT_EQ(found, error_class);

  EXPECT_TRUE(fails(MPI_Add_error_code(code, &found), MPI_ERR_ARG, "not an error class"));
  EXPECT_TRUE(fails(MPI_Add_error_string(MPI_ERR_TAG, "x"), MPI_ERR_ARG, "is predefined"));
  EXPECT_TRUE(fails(MPI_Remove_error_class(error_class), MPI_ERR_ARG, "still has code"));
  EXPECT_TRUE(fails(MPI_Remove_error_code(code), MPI_ERR_ARG, "still has its string"));
  EXPECT_TRUE(succeeds(MPI_Remove_error_string(code)));
  EXPECT_TRUE(succeeds(MPI_Remove_error_code(code)));
  EXPECT_TRUE(succeeds(MPI_Remove_error_class(error_class)));
  EXPECT_TRUE(fails(MPI_Error_class(code, &found), MPI_ERR_ARG, "not an error code"));
}

}  // namespace
}  // namespace mpi_test

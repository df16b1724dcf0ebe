// Each kind of handle, and each kind of status, through each of its conversions.
#include "mpi/files/shared_file.hpp"

namespace mpi_test {
namespace {

using EveryHandle = World;

template <class Handle>
void expect_round_trips(Handle live, Handle null, int (*toint)(Handle), Handle (*fromint)(int),
                        MPI_Fint (*c2f)(Handle), Handle (*f2c)(MPI_Fint)) {
  EXPECT_EQ(toint(null), reinterpret_cast<std::intptr_t>(null));
  EXPECT_GE(toint(live), 4096);
  for (const Handle handle : {live, null}) {
    EXPECT_EQ(c2f(handle), toint(handle));
    EXPECT_EQ(fromint(toint(handle)), handle);
    EXPECT_EQ(f2c(c2f(handle)), handle);
  }
}

#define CONVERSIONS(kind) \
  MPI_##kind##_toint, MPI_##kind##_fromint, MPI_##kind##_c2f, MPI_##kind##_f2c

TEST_F(EveryHandle, OfCommunicatorsGroupsAndSessions) {
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  expect_round_trips(comm, MPI_COMM_NULL, CONVERSIONS(Comm));
  MPI_Group group = MPI_GROUP_NULL;
  MPI_Comm_group(comm, &group);
  expect_round_trips(group, MPI_GROUP_NULL, CONVERSIONS(Group));
  MPI_Session session = MPI_SESSION_NULL;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);
  expect_round_trips(session, MPI_SESSION_NULL, CONVERSIONS(Session));
  MPI_Session_finalize(&session);
  MPI_Group_free(&group);
  MPI_Comm_free(&comm);
}

void overlook_error(MPI_Comm* /*comm*/, int* /*code*/, ...) {}

TEST_F(EveryHandle, OfTypesHintsAndErrorHandlers) {
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(2, MPI_INT, &type);
  expect_round_trips(type, MPI_DATATYPE_NULL, CONVERSIONS(Type));
  MPI_Type_free(&type);
  MPI_Info info = MPI_INFO_NULL;
  MPI_Info_create(&info);
  expect_round_trips(info, MPI_INFO_NULL, CONVERSIONS(Info));
  MPI_Info_free(&info);
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_Comm_create_errhandler(overlook_error, &handler);
  expect_round_trips(handler, MPI_ERRHANDLER_NULL, CONVERSIONS(Errhandler));
  MPI_Errhandler_free(&handler);
}

TEST_F(EveryHandle, OfRequestsAndMessages) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Issend(nullptr, 0, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
  expect_round_trips(request, MPI_REQUEST_NULL, CONVERSIONS(Request));
  MPI_Message message = MPI_MESSAGE_NULL;
  MPI_Mprobe(0, 0, MPI_COMM_SELF, &message, MPI_STATUS_IGNORE);
  expect_round_trips(message, MPI_MESSAGE_NULL, CONVERSIONS(Message));
  EXPECT_TRUE(succeeds(MPI_Mrecv(nullptr, 0, MPI_INT, &message, MPI_STATUS_IGNORE)));
  EXPECT_TRUE(succeeds(MPI_Wait(&request, MPI_STATUS_IGNORE)));
}

TEST_F(EveryHandle, OfWindowsAndFiles) {
  MPI_Win win = MPI_WIN_NULL;
  MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  expect_round_trips(win, MPI_WIN_NULL, CONVERSIONS(Win));
  MPI_Win_free(&win);
  SharedFile file;
  ASSERT_TRUE(succeeds(file.open()));
  expect_round_trips(file.handle, MPI_FILE_NULL, CONVERSIONS(File));
}

TEST_F(EveryHandle, AStatusPassesThroughBothOfFortransForms) {
  std::array<int, 3> data{};
  MPI_Status status{};
  MPI_Sendrecv_replace(data.data(), 3, MPI_INT, 0, 7, 0, 7, MPI_COMM_SELF, &status);
  MPI_F08_status first{};
  MPI_F08_status second{};
  std::array<MPI_Fint, MPI_F_STATUS_SIZE> integers{};
  MPI_Status back{};
  EXPECT_TRUE(succeeds(MPI_Status_c2f08(&status, &first)));
  EXPECT_TRUE(succeeds(MPI_Status_f082f(&first, integers.data())));
  EXPECT_EQ(integers[MPI_F_TAG], 7);
  EXPECT_TRUE(succeeds(MPI_Status_f2f08(integers.data(), &second)));
  EXPECT_TRUE(succeeds(MPI_Status_f082c(&second, &back)));
  int count = 0;
  MPI_Get_count(&back, MPI_INT, &count);
  EXPECT_EQ(count, 3);
  EXPECT_EQ(back.MPI_TAG, 7);
}

}  // namespace
}  // namespace mpi_test

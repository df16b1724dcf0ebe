#include "mpi/world.hpp"

namespace mpi_test {
namespace {

using Unsupported = World;

TEST_F(Unsupported, ACallNamesItselfAndItsFeature) {
  constexpr int unsupported = MPI_ERR_UNSUPPORTED_OPERATION;
  MPI_Session session = MPI_SESSION_NULL;
  EXPECT_TRUE(fails(MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session), unsupported,
                    "MPI_Session_init: Isomer does not support sessions"));
  EXPECT_TRUE(fails(PMPI_Close_port("x"), unsupported, "MPI_Close_port: "));
  EXPECT_TRUE(fails(MPI_Pready(0, MPI_REQUEST_NULL), unsupported, "partitioned transfers"));
}

TEST_F(Unsupported, TheHandlerOfTheCallsCommunicatorApplies) {
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_ARE_FATAL);
  MPI_Comm other = MPI_COMM_NULL;
  EXPECT_TRUE(fails(MPI_Comm_connect("x", MPI_INFO_NULL, 0, MPI_COMM_WORLD, &other),
                    MPI_ERR_UNSUPPORTED_OPERATION, "MPI_Comm_connect"));
}

TEST_F(Unsupported, AJobHasNoParent) {
  MPI_Comm parent = MPI_COMM_WORLD;
  EXPECT_TRUE(succeeds(MPI_Comm_get_parent(&parent)));
  EXPECT_EQ(parent, MPI_COMM_NULL);
}

}  // namespace
}  // namespace mpi_test

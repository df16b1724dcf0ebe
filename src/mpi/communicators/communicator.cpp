#include "mpi/communicators/communicator.hpp"

#include "job/job.hpp"
#include "mpi/communicators/register.hpp"
#include "mpi/errors/failure.hpp"

namespace isomer::mpi {

Communicator* world_communicator = nullptr;
Communicator* self_communicator = nullptr;
const void* live_world_handle = &live_world_handle;

Communicator::Communicator(Members members, Handle predefined)
    : HandlerOwner(kind, predefined),
      context_(predefined == MPI_COMM_SELF ? self_context : world_context),
      peers_(members.remote.empty() ? members.local : members.remote),
      group_({context(Traffic::collective), device::blocking_tag}, std::move(members.local)),
      remote_(std::move(members.remote)),
      remote_guests_(remote_, processes::Hold::Kind::connection) {
  if (predefined != nullptr) add_to_register(*this);
}

Communicator::~Communicator() { remove_from_register(*this); }

void Communicator::identify(ContextId context) {
  context_ = context;
  group_.rename({this->context(Traffic::collective), device::blocking_tag});
  add_to_register(*this);
}

void Communicator::fail_rank(int error_class, const char* role, int rank) const {
  fail(error_class, "{} {} is out of range: {} has ranks 0 to {}", role, rank,
       name_.empty() ? "the communicator" : name_.c_str(), peer_count() - 1);
}

void create_predefined_communicators() {
  world_communicator =
      new Communicator({RankList::range(processes::of_rank(0), job::size())}, MPI_COMM_WORLD);
  world_communicator->set_name("MPI_COMM_WORLD");
  live_world_handle = MPI_COMM_WORLD;
  self_communicator = new Communicator({RankList::range(processes::self(), 1)}, MPI_COMM_SELF);
  self_communicator->set_name("MPI_COMM_SELF");
}

void destroy_predefined_communicators() noexcept {
  live_world_handle = &live_world_handle;
  delete std::exchange(self_communicator, nullptr);
  delete std::exchange(world_communicator, nullptr);
}

void fail_communicator(MPI_Comm handle) {
  if (handle == MPI_COMM_WORLD || handle == MPI_COMM_SELF) {
    fail(MPI_ERR_COMM,
         "{} exists only between MPI_Init and MPI_Finalize; a session makes its own with "
         "MPI_Comm_create_from_group",
         handle == MPI_COMM_WORLD ? "MPI_COMM_WORLD" : "MPI_COMM_SELF");
  }
  fail_handle({MPI_ERR_COMM, "communicator", "MPI_COMM_NULL"}, handle, MPI_COMM_NULL);
}

}  // namespace isomer::mpi

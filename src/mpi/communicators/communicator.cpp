#include "mpi/communicators/communicator.hpp"

#include <numeric>

#include "job/job.hpp"
#include "mpi/communicators/register.hpp"
#include "mpi/errors/failure.hpp"

namespace isomer::mpi {

Communicator* world_communicator = nullptr;
Communicator* self_communicator = nullptr;

Communicator::Communicator(Members members, Handle predefined)
    : HandlerOwner(kind, predefined),
      context_(predefined == MPI_COMM_SELF ? self_context : world_context),
      group_({collectives::GroupName::Kind::communicator, context_, 0}, std::move(members.local)),
      remote_(std::move(members.remote)) {
  const std::vector<int>& peers = is_inter() ? remote_ : group_.ranks();
  peer_count_ = static_cast<int>(peers.size());
  peers_ = peers.data();
  if (predefined != nullptr) add_to_register(*this);
}

Communicator::~Communicator() { remove_from_register(*this); }

void Communicator::identify(ContextId context) {
  context_ = context;
  group_.rename({collectives::GroupName::Kind::communicator, context, 0});
  add_to_register(*this);
}

void Communicator::fail_rank(int error_class, const char* role, int rank) const {
  fail(error_class, "{} {} is out of range: {} has ranks 0 to {}", role, rank,
       name_.empty() ? "the communicator" : name_.c_str(), peer_count_ - 1);
}

void create_predefined_communicators() {
  std::vector<int> everyone(static_cast<std::size_t>(job::size()));
  std::iota(everyone.begin(), everyone.end(), 0);
  world_communicator = new Communicator({std::move(everyone)}, MPI_COMM_WORLD);
  world_communicator->set_name("MPI_COMM_WORLD");
  self_communicator = new Communicator({std::vector{processes::self()}}, MPI_COMM_SELF);
  self_communicator->set_name("MPI_COMM_SELF");
}

void destroy_predefined_communicators() noexcept {
  delete std::exchange(self_communicator, nullptr);
  delete std::exchange(world_communicator, nullptr);
}

void fail_communicator(MPI_Comm handle) {
  fail_handle({MPI_ERR_COMM, "communicator", "MPI_COMM_NULL"}, handle, MPI_COMM_NULL);
}

}  // namespace isomer::mpi

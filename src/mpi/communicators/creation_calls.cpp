// Making and freeing communicators.
#include "collectives/runtime.hpp"
#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/checks/collective_arguments.hpp"
#include "mpi/checks/watched_request.hpp"
#include "mpi/collectives/collective_request.hpp"
#include "mpi/communicators/agreement.hpp"
#include "mpi/communicators/creation.hpp"
#include "mpi/info/hints.hpp"
#include "mpi/info/info.hpp"
#include "mpi/processes/spawn.hpp"

namespace isomer::mpi {
namespace {

class DuplicateRequest final : public CollectiveRequest {
 public:
  DuplicateRequest(Communicator& parent, Communicator& child)
      : CollectiveRequest(parent, Life::once), child_(child) {
    add_agreement(call(), parent, context_);
  }

  void report(MPI_Status* status) const override {
    CollectiveRequest::report(status);
    child_->identify(context_);
  }

 private:
  Ref<Communicator> child_;
  ContextId context_ = 0;
};

/// Comes after this rank's part in the agreement, so that a failing callback holds up no other.
MPI_Comm give_duplicate(Communicator& parent, Communicator& child, MPI_Info info) {
  update_hints(child.hints(), HintScope::communicator, info);
  MPI_Comm handle = give_handle(child);
  try {
    child.attributes().copy_from(child, parent.attributes(), parent);
  } catch (...) {
    child.drop_handle();
    throw;
  }
  return handle;
}

void duplicate_now(Communicator& parent, MPI_Info info, MPI_Comm& made) {
  check_hints(info);
  made = MPI_COMM_NULL;
  made = give_duplicate(parent, *duplicate(parent), info);
}

void start_duplicate(Communicator& parent, MPI_Info info, MPI_Comm& made, MPI_Request& request) {
  check_hints(info);
  made = MPI_COMM_NULL;
  const Ref<Communicator> child = make_child(parent, {parent.local_ranks(), parent.remote_ranks()});
  child->set_topology(parent.topology());
  child->group().copy_standing(parent.group());
  if (checks::enabled) announce::call(parent);
  auto* const started = new DuplicateRequest(parent, *child);
  started->start();
  request = started->handle();
  if (checks::enabled) request = watch_collective(request, parent);
  try {
    made = give_duplicate(parent, *child, info);
  } catch (...) {
    Request::of(std::exchange(request, MPI_REQUEST_NULL)).abandon();
    throw;
  }
}

int checked_colour(int colour) {
  if (colour < 0 && colour != MPI_UNDEFINED) {
    fail(MPI_ERR_ARG, "color {} is negative and is not MPI_UNDEFINED", colour);
  }
  return colour;
}

Communicator& freeable(MPI_Comm handle) {
  Communicator& communicator = communicator_of(handle);
  if (communicator.is_predefined()) {
    fail(MPI_ERR_COMM, "{} cannot be freed",
         handle == MPI_COMM_WORLD ? "MPI_COMM_WORLD" : "MPI_COMM_SELF");
  }
  return communicator;
}

void free_communicator(MPI_Comm& handle) {
  Communicator& communicator = freeable(handle);
  communicator.attributes().clear(communicator);
  forget_if_parents(handle);
  handle = MPI_COMM_NULL;
  communicator.drop_handle();
}

MPI_Comm pointed_to(const MPI_Comm* comm) noexcept {
  return comm != nullptr ? *comm : MPI_COMM_NULL;
}

}  // namespace

ISOMER_MPI_CALL(Comm_dup, (MPI_Comm comm, MPI_Comm* made), comm,
                { duplicate_now(communicator_of(comm), MPI_INFO_NULL, required(made, "newcomm")); })

ISOMER_MPI_CALL(Comm_dup_with_info, (MPI_Comm comm, MPI_Info info, MPI_Comm* made), comm,
                { duplicate_now(communicator_of(comm), info, required(made, "newcomm")); })

ISOMER_MPI_CALL(Comm_idup, (MPI_Comm comm, MPI_Comm* made, MPI_Request* request), comm, {
  start_duplicate(communicator_of(comm), MPI_INFO_NULL, required(made, "newcomm"),
                  required(request, "request"));
})

ISOMER_MPI_CALL(Comm_idup_with_info,
                (MPI_Comm comm, MPI_Info info, MPI_Comm* made, MPI_Request* request), comm, {
                  start_duplicate(communicator_of(comm), info, required(made, "newcomm"),
                                  required(request, "request"));
                })

ISOMER_MPI_CALL(Comm_split, (MPI_Comm comm, int colour, int key, MPI_Comm* made), comm, {
  MPI_Comm& given = required(made, "newcomm");
  given = give_communicator(split(communicator_of(comm), checked_colour(colour), key));
})

ISOMER_MPI_CALL(Comm_create, (MPI_Comm comm, MPI_Group group, MPI_Comm* made), comm, {
  MPI_Comm& given = required(made, "newcomm");
  given = give_communicator(create_subset(communicator_of(comm), group_of(group)));
})

ISOMER_MPI_CALL(Comm_create_group, (MPI_Comm comm, MPI_Group group, int tag, MPI_Comm* made), comm,
                {
                  MPI_Comm& given = required(made, "newcomm");
                  given = give_communicator(
                      create_among(intracommunicator_of(comm), group_of(group), checked_tag(tag)));
                })

ISOMER_MPI_CALL(Comm_free, (MPI_Comm * comm), pointed_to(comm),
                { free_communicator(required(comm, "comm")); })

ISOMER_MPI_CALL(Comm_disconnect, (MPI_Comm * comm), pointed_to(comm), {
  Communicator& communicator = freeable(required(comm, "comm"));
  communicator.attributes().clear(communicator);  // their callbacks may still communicate
  // Barriers of both groups. Whoever leaves the second may die, and nobody minds any more.
  gather_records(communicator, std::byte{});
  communicator.disconnect();
  gather_records(communicator, std::byte{});
  free_communicator(*comm);
  collectives::forget_idle_guests();
})

}  // namespace isomer::mpi

#include <algorithm>

#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/communicators/communicator.hpp"
#include "mpi/communicators/register.hpp"
#include "mpi/groups/group.hpp"
#include "mpi/info/hints.hpp"
#include "mpi/info/info.hpp"

namespace isomer::mpi {
namespace {

int compare_communicators(const Communicator& first, const Communicator& second) {
  static_assert(MPI_IDENT < MPI_CONGRUENT && MPI_CONGRUENT < MPI_SIMILAR &&
                MPI_SIMILAR < MPI_UNEQUAL);
  if (&first == &second) return MPI_IDENT;
  return std::max({int{MPI_CONGRUENT}, compare_ranks(first.local_ranks(), second.local_ranks()),
                   compare_ranks(first.remote_ranks(), second.remote_ranks())});
}

std::string_view name_of(MPI_Comm handle) {
  if (handle == MPI_COMM_NULL) return "MPI_COMM_NULL";
  return communicator_of(handle).name();
}

}  // namespace

ISOMER_MPI_CALL(Comm_rank, (MPI_Comm comm, int* rank), comm,
                { required(rank, "rank") = communicator_of(comm).rank(); })

ISOMER_MPI_CALL(Comm_size, (MPI_Comm comm, int* size), comm,
                { required(size, "size") = communicator_of(comm).size(); })

ISOMER_MPI_CALL(Comm_get_name, (MPI_Comm comm, char* name, int* length), comm, {
  required(name, "comm_name") = '\0';  // which stays if the call fails
  required(length, "resultlen") = write_string(name_of(comm), *name, MPI_MAX_OBJECT_NAME);
})

ISOMER_MPI_CALL(Comm_set_name, (MPI_Comm comm, const char* name), comm, {
  Communicator& communicator = communicator_of(comm);
  rename_in_register(communicator, object_name(required(name, "comm_name")));
})

ISOMER_MPI_CALL(Comm_group, (MPI_Comm comm, MPI_Group* group), comm, {
  MPI_Group& given = required(group, "group");
  given = give_group(communicator_of(comm).local_ranks(), communicator_of(comm).session());
})

ISOMER_MPI_CALL(Comm_compare, (MPI_Comm first, MPI_Comm second, int* result), first, {
  required(result, "result") =
      compare_communicators(communicator_of(first), communicator_of(second));
})

ISOMER_MPI_CALL(Comm_set_info, (MPI_Comm comm, MPI_Info info), comm,
                { update_hints(communicator_of(comm).hints(), HintScope::communicator, info); })

ISOMER_MPI_CALL(Comm_get_info, (MPI_Comm comm, MPI_Info* info), comm, {
  MPI_Info& given = required(info, "info_used");
  given = give_info(hints_in_use(communicator_of(comm).hints(), HintScope::communicator));
})

}  // namespace isomer::mpi

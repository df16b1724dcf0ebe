// Splitting a communicator by the hardware that its ranks run on.
#include <algorithm>

#include "job/job.hpp"
#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/communicators/agreement.hpp"
#include "mpi/communicators/creation.hpp"
#include "mpi/environment/hardware.hpp"
#include "mpi/info/hints.hpp"
#include "mpi/info/info.hpp"

namespace isomer::mpi {
namespace {

struct Placement {
  int job_rank = 0;
  int type = MPI_UNDEFINED;
  Instances instances{};

  bool shares(std::size_t kind, const Placement& other) const noexcept {
    return job::node_of(job_rank) == job::node_of(other.job_rank) &&
           instances[kind] == other.instances[kind];
  }
};

/// Empty if the split gives MPI_COMM_NULL, or has yet to choose.
std::optional<std::size_t> resource_asked_for(int type, MPI_Info info) {
  switch (type) {
    case MPI_COMM_TYPE_SHARED: return 0;
    case MPI_COMM_TYPE_HW_GUIDED:
    case MPI_COMM_TYPE_RESOURCE_GUIDED: return find_resource(read_hints(info).hw_resource_type);
    case MPI_COMM_TYPE_HW_UNGUIDED:
    case MPI_UNDEFINED: return std::nullopt;
    default: fail(MPI_ERR_ARG, "{} is not one of the MPI_COMM_TYPE_ values", type);
  }
}

std::optional<std::size_t> largest_dividing_resource(const std::vector<Placement>& all) {
  for (std::size_t kind = 0; kind < resource_kinds; ++kind) {
    for (const Placement& other : all) {
      if (!other.shares(kind, all.front())) return kind;
    }
  }
  return std::nullopt;
}

/// The lowest rank in the job that shares the instance.
int colour_for(std::size_t kind, const Placement& own, const std::vector<Placement>& all) {
  if (own.instances[kind] < 0) return MPI_UNDEFINED;
  int colour = own.job_rank;
  for (const Placement& other : all) {
    if (other.shares(kind, own)) colour = std::min(colour, other.job_rank);
  }
  return colour;
}

Ref<Communicator> split_by_type(Communicator& parent, int type, int key, MPI_Info info) {
  check_hints(info);
  std::optional<std::size_t> kind = resource_asked_for(type, info);
  const bool is_unguided = type == MPI_COMM_TYPE_HW_UNGUIDED;
  const bool looks_inside_node = is_unguided || kind.value_or(0) != 0;
  const Placement own{job::rank(), type, looks_inside_node ? own_instances() : Instances{}};
  std::vector all = gather_records(parent, own);
  std::erase_if(all, [type](const Placement& other) { return other.type != type; });
  if (is_unguided) kind = largest_dividing_resource(all);

  Ref<Communicator> part = split(parent, kind ? colour_for(*kind, own, all) : MPI_UNDEFINED, key);
  if (!part || !kind) return {};
  update_hints(part->hints(), HintScope::communicator, info);
  if (is_unguided && info != MPI_INFO_NULL && info != MPI_INFO_ENV) {
    info_of(info).set(hw_resource_type_key, resource_name(*kind));
  }
  return part;
}

}  // namespace

ISOMER_MPI_CALL(Comm_split_type, (MPI_Comm comm, int type, int key, MPI_Info info, MPI_Comm* made),
                comm, {
                  MPI_Comm& given = required(made, "newcomm");
                  given = give_communicator(split_by_type(communicator_of(comm), type, key, info));
                })

}  // namespace isomer::mpi

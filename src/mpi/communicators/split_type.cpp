// Splitting a communicator by the hardware that its ranks run on, or by a process set.
#include <algorithm>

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
  std::uint64_t host = 0;  // 0 for this node
  int position = 0;        // among both groups
  int type = MPI_UNDEFINED;
  Instances instances{};

  bool shares(std::size_t kind, const Placement& other) const noexcept {
    return host == other.host && instances[kind] == other.instances[kind];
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

/// The lowest position that shares the instance.
int colour_for(std::size_t kind, const Placement& own, const std::vector<Placement>& all) {
  if (own.instances[kind] < 0) return MPI_UNDEFINED;
  int colour = own.position;
  for (const Placement& other : all) {
    if (other.shares(kind, own)) colour = std::min(colour, other.position);
  }
  return colour;
}

/// A process set counts as a host, with no instance for those who are outside it.
void place_in_set(const Communicator& parent, const std::string& name, Placement& own) {
  const std::optional<RankList> set =
      parent.session() ? parent.session()->find_process_set(name) : std::nullopt;
  own.instances[0] = set ? set->front() : -1;
  own.host = processes::own_identity().job_key;
}

Ref<Communicator> split_by_type(Communicator& parent, int type, int key, MPI_Info info) {
  check_hints(info);
  std::optional<std::size_t> kind = resource_asked_for(type, info);
  const bool is_unguided = type == MPI_COMM_TYPE_HW_UNGUIDED;
  const bool looks_inside_node = is_unguided || kind.value_or(0) != 0;
  const RankList members = all_ranks({parent.local_ranks(), parent.remote_ranks()});
  Placement own{0, members.find(processes::self()), type,
                looks_inside_node ? own_instances() : Instances{}};
  if (const std::string set = read_hints(info).pset_name;
      type == MPI_COMM_TYPE_RESOURCE_GUIDED && !set.empty()) {
    place_in_set(parent, set, own);
    kind = 0;
  }
  std::vector all = gather_records(parent, own);
  std::erase_if(all, [type](const Placement& other) { return other.type != type; });
  for (Placement& other : all) {
    // Nodes are as the launcher has them, and only this one needs telling from the rest.
    if (own.host == 0 && !processes::is_local(members[other.position])) other.host = 1;
  }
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

#include "mpi/collectives/movements.hpp"

#include <algorithm>
#include <utility>

#include "checks/leniency.hpp"
#include "job/processes.hpp"

namespace isomer::mpi {
namespace {

/// A rank can check only its part for itself without asking anybody.
void check_own_part(std::size_t sent, std::size_t expected) {
  if (sent == expected) return;
  fail(sent > expected ? MPI_ERR_TRUNCATE : MPI_ERR_COUNT,
       "this rank's own part has {} bytes as sent but {} as received", sent, expected);
}

/// For a collective that still works if its receivers have room to spare.
void check_own_part_fits(std::size_t sent, std::size_t room) {
  if (sent >= room) return check_own_part(sent, room);
  checks::tolerate("this rank's own part of a collective has {} bytes as sent but {} as received",
                   sent, room);
}

/// Members infer the size of equal parts from their own. They would wait for empty parts, which are
/// never sent, and between nodes they would choose different algorithms.
bool allows_spare_room(const Communicator& comm, const PartArguments& all, std::size_t sent) {
  return all.equal_part() == nullptr ||
         (sent != 0 && std::ranges::all_of(comm.local_ranks(), processes::is_local));
}

/// Copying a part onto itself is skipped, so this works as MPI_IN_PLACE does.
void tolerate_alias(const layout::Buffer& own, const Parts& all, int rank) {
  const bool are_equal = all.view().are_equal();  // and so are one buffer
  const layout::Buffer& place = all.buffers()[are_equal ? 0 : rank];
  if (own.size == 0 || !own.is_contiguous() || !place.is_contiguous()) return;
  if (own.origin == place.origin + (are_equal ? rank * all.view().size_of(rank) : 0)) {
    checks::tolerate(
        "this rank's own part of a collective is sent from and received at {}: use MPI_IN_PLACE",
        static_cast<const void*>(own.origin));
  }
}

void check_apart(const Communicator& comm, const Parts& outgoing, const Parts& incoming) {
  const bool are_equal = outgoing.view().are_equal();  // and so are one buffer
  for (int index = 0; index < std::ssize(outgoing.buffers()); ++index) {
    const layout::Buffer& out = outgoing.buffers()[index];
    const layout::Buffer& in = incoming.buffers()[index];
    const int peer = are_equal ? (comm.rank() + 1) % comm.peer_count() : index;
    if ((comm.is_inter() || peer != comm.rank()) && out.origin == in.origin &&
        out.layout == in.layout && out.size != 0 && in.size != 0) {
      fail(MPI_ERR_BUFFER, "the parts to and from rank {} are both at {}: use MPI_IN_PLACE", peer,
           static_cast<const void*>(in.origin));
    }
  }
}

}  // namespace

Parts PartArguments::parts(int members) const {
  if (members == 0) return {};
  if (spread_ == Spread::equal)
    return Parts::equal(members, each_.address, each_.count, each_.type);
  const Numbers counts = counts_.checked("the array of counts");
  const Numbers displacements = displacements_.checked("the array of displacements");
  if (spread_ == Spread::varying) {
    return Parts::varying(members, each_.address, counts, displacements, each_.type);
  }
  return Parts::typed(members, each_.address, counts, displacements,
                      &required(types_, "the array of datatypes"));
}

Broadcast decode_broadcast(const Communicator& comm, const Elements& data, int root) {
  const Role role = role_in(comm, root);
  return {role == Role::bystander ? Operand() : data.operand(), root, role};
}

Rooted decode_rooted(const Communicator& comm, const Elements& own, const PartArguments& all,
                     int root, bool is_gather) {
  Rooted decoded{{}, {}, root, role_in(comm, root)};
  if (decoded.role == Role::member) {
    decoded.own = own.operand();
    if (all.equal_part() != nullptr) decoded.all = Parts(decoded.own.buffer.size);
  }
  if (decoded.role != Role::root) return decoded;
  decoded.all = all.parts(comm.peer_count());
  if (comm.is_inter() || own.address == MPI_IN_PLACE) return decoded;
  decoded.own = own.operand();
  const std::size_t alone = decoded.own.buffer.size;
  const std::size_t among_all = decoded.all.view().size_of(root);
  const auto [sent, room] = is_gather ? std::pair(alone, among_all) : std::pair(among_all, alone);
  if (sent != room)
    allows_spare_room(comm, all, sent) ? check_own_part_fits(sent, room)
                                       : check_own_part(sent, room);
  if (checks::enabled) tolerate_alias(decoded.own.buffer, decoded.all, root);
  return decoded;
}

Allgather decode_allgather(const Communicator& comm, const Elements& own,
                           const PartArguments& all) {
  Allgather decoded{{}, all.parts(comm.peer_count())};
  if (is_in_place(comm, own.address)) return decoded;
  decoded.own = own.operand();
  if (comm.is_inter()) return decoded;
  check_own_part_fits(decoded.own.buffer.size, decoded.all.view().size_of(comm.rank()));
  if (checks::enabled) tolerate_alias(decoded.own.buffer, decoded.all, comm.rank());
  return decoded;
}

Alltoall decode_alltoall(const Communicator& comm, const PartArguments& send,
                         const PartArguments& receive) {
  Parts incoming = receive.parts(comm.peer_count());
  if (is_in_place(comm, send.address())) return {{}, std::move(incoming), true};
  Parts outgoing = send.parts(comm.peer_count());
  if (!comm.is_inter())
    check_own_part(outgoing.view().size_of(comm.rank()), incoming.view().size_of(comm.rank()));
  check_apart(comm, outgoing, incoming);
  return {std::move(outgoing), std::move(incoming)};
}

}  // namespace isomer::mpi

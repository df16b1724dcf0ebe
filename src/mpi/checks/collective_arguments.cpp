#include "mpi/checks/collective_arguments.hpp"

#include <functional>
#include <numeric>
#include <utility>

#include "collectives/announce.hpp"
#include "job/job.hpp"
#include "mpi/checks/collective_parts.hpp"
#include "mpi/checks/message_types.hpp"
#include "mpi/datatypes/typemap.hpp"
#include "mpi/operations/operation.hpp"
#include "mpi/topologies/topology.hpp"

namespace isomer::mpi::announce {
namespace {

/// Which way data goes. An intercommunicator's two groups may send different amounts.
enum class Flow : std::uint8_t { either, out, in };

class Statement {
 public:
  explicit Statement(Communicator& comm) noexcept : comm_(comm) {}

  void submit() {
    collectives::announce(comm_.group(), std::move(arguments_), {}, comm_.remote_ranks());
  }

  /// Returns this rank's role.
  Role add_root(int root) {
    const Role role = role_in(comm_, root);
    if (!comm_.is_inter()) {
      arguments_.push_back(checks::argument("root", fmt::format("root {}", root)));
    } else if (role != Role::bystander) {
      const int rank = role == Role::root ? job::rank() : comm_.process_of(root);
      arguments_.push_back(checks::argument("root", fmt::format("rank {} as its root", rank)));
    }
    return role;
  }

  void add_operation(MPI_Op op) {
    const char* const name = predefined_name_of(op);
    arguments_.push_back(
        checks::argument("operation", name != nullptr ? name : "an operation of its own"));
  }

  void add_data(const Elements& data, Flow flow = Flow::either) {
    if (data.address == MPI_IN_PLACE) return;
    std::string whose;
    if (flow != Flow::either && comm_.is_inter()) {
      const auto& senders = flow == Flow::out ? comm_.local_ranks() : comm_.remote_ranks();
      whose = fmt::format(" of what rank {}'s group sends", senders.front());
    }
    if (data.count == 0) return arguments_.push_back({"size" + whose, "0", "a count of 0"});
    const Datatype& type = datatype_of(data.type);
    const std::size_t size = static_cast<std::size_t>(data.count) * type.size();
    const std::string text = describe_elements(data.count, type);
    arguments_.push_back({"size" + whose, std::to_string(size), text});
    if (size == 0) return;
    const auto print = fingerprint_of(*type.typemap().signature.of, size);
    if (print && !print->is_untyped) {
      arguments_.push_back({"type" + whose, std::to_string(print->hash), text});
    }
  }

  /// The size in bytes of each member's share.
  void add_shares(const std::vector<std::size_t>& sizes) {
    constexpr std::size_t most_shown = 16;
    std::string list;
    std::uint64_t hash = 0;
    for (std::size_t index = 0; index < sizes.size(); ++index) {
      hash = hash * 0x100000001b3 + sizes[index];
      if (index < most_shown) list += fmt::format("{}{}", index == 0 ? "" : ", ", sizes[index]);
    }
    if (sizes.size() > most_shown) list += ", ...";
    arguments_.push_back({"counts", std::to_string(hash), "shares of " + list + " bytes"});
  }

 private:
  Communicator& comm_;
  checks::Arguments arguments_;
};

}  // namespace

void call(Communicator& comm) { Statement(comm).submit(); }

void broadcast(Communicator& comm, const Elements& data, int root) {
  Statement statement(comm);
  if (statement.add_root(root) != Role::bystander) statement.add_data(data);
  statement.submit();
}

void rooted(Communicator& comm, const Elements& own, const PartArguments& all, int root,
            Towards towards) {
  Statement statement(comm);
  const Role role = statement.add_root(root);
  const bool has_own = role == Role::member || (!comm.is_inter() && own.address != MPI_IN_PLACE);
  if (const Elements* const each = all.equal_part()) {
    if (role == Role::root) statement.add_data(*each);
    if (has_own) statement.add_data(own);
    return statement.submit();
  }
  statement.submit();

  PartList parts(comm);
  const bool gathers = towards == Towards::root;
  if (has_own) gathers ? parts.send(root, own) : parts.receive(root, own);
  for (int peer = 0; role == Role::root && peer < comm.peer_count(); ++peer) {
    if (peer == root && !has_own) continue;
    gathers ? parts.receive(peer, all.part_of(peer)) : parts.send(peer, all.part_of(peer));
  }
  parts.submit();
}

void allgather(Communicator& comm, const Elements& own, const PartArguments& all) {
  Statement statement(comm);
  if (const Elements* const each = all.equal_part()) {
    statement.add_data(own, Flow::out);
    statement.add_data(*each, Flow::in);
    return statement.submit();
  }
  PartList parts(comm);
  if (comm.is_inter()) {
    for (int peer = 0; peer < comm.peer_count(); ++peer) {
      parts.send(peer, own);
      parts.receive(peer, all.part_of(peer));
    }
  } else {
    // All receive the same, so each sender need only be compared with itself as a receiver.
    Elements whole{nullptr, 0, all.part_of(0).type};
    std::vector<std::size_t> sizes;
    for (int peer = 0; peer < comm.size(); ++peer) {
      const MPI_Count count = all.part_of(peer).count;
      whole.count += count;
      sizes.push_back(static_cast<std::size_t>(count) * datatype_of(whole.type).size());
    }
    statement.add_shares(sizes);
    statement.add_data(whole);
    if (own.address != MPI_IN_PLACE) {
      parts.send(comm.rank(), own);
      parts.receive(comm.rank(), all.part_of(comm.rank()));
    }
  }
  statement.submit();
  parts.submit();
}

void alltoall(Communicator& comm, const PartArguments& send, const PartArguments& receive) {
  Statement statement(comm);
  if (const Elements* const each = send.equal_part()) statement.add_data(*each, Flow::out);
  if (const Elements* const each = receive.equal_part()) statement.add_data(*each, Flow::in);
  statement.submit();
  if (receive.equal_part() != nullptr) return;

  PartList parts(comm);
  const PartArguments& sent = send.address() == MPI_IN_PLACE ? receive : send;
  for (int peer = 0; peer < comm.peer_count(); ++peer) {
    parts.send(peer, sent.part_of(peer));
    parts.receive(peer, receive.part_of(peer));
  }
  parts.submit();
}

void among_neighbours(Communicator& comm, const PartArguments& send, const PartArguments& receive) {
  call(comm);
  const Topology& topology = topology_of(comm);
  PartList parts(comm, PartList::Peers::may_repeat);
  for (int index = 0; const int destination : topology.destinations())
    parts.send(destination, send.part_of(index++));
  for (int turn = 0; turn < std::ssize(topology.sources()); ++turn) {
    const int index = topology.source_in_turn(turn);
    parts.receive(topology.sources()[static_cast<std::size_t>(index)], receive.part_of(index));
  }
  parts.submit();
}

void reduction(Communicator& comm, const ReduceArguments& given) {
  Statement statement(comm);
  statement.add_operation(given.op);
  statement.add_data({nullptr, given.count, given.type});
  statement.submit();
}

void reduce(Communicator& comm, const ReduceArguments& given, int root) {
  Statement statement(comm);
  if (statement.add_root(root) != Role::bystander) {
    statement.add_operation(given.op);
    statement.add_data({nullptr, given.count, given.type});
  }
  statement.submit();
}

void reduce_scatter(Communicator& comm, const ReduceArguments& given,
                    const ReduceScatter& decoded) {
  Statement statement(comm);
  statement.add_operation(given.op);
  std::vector<std::size_t> sizes = decoded.counts;
  const auto total = std::accumulate(sizes.begin(), sizes.end(), std::size_t{0});
  for (std::size_t& size : sizes) size *= datatype_of(given.type).size();
  if (!comm.is_inter()) statement.add_shares(sizes);
  statement.add_data({nullptr, static_cast<MPI_Count>(total), given.type});
  statement.submit();
}

}  // namespace isomer::mpi::announce

// How the members of a new communicator learn about it.
#pragma once

#include <vector>

#include "mpi/communicators/communicator.hpp"

namespace isomer::mpi {

using collectives::Envelope;

/// Sends to `peer` and receives from it.
void swap_with(ProcessId peer, Envelope envelope, ConstBytes own, Bytes theirs);

/// Both groups, in an order that all members agree on.
RankList all_ranks(const Communicator::Members& members);

/// Steps in which the first of a communicator's members, in both groups, issues a context and the
/// others learn it. No member waits for any but those above it in a tree.
void add_agreement(const collectives::Call& call, const Communicator& among, ContextId& context);

/// Collective over the members of `child`, which is then identified.
void agree_on_context(Envelope envelope, Communicator& child);

/// Collective. Fills `all` with everybody's `own`: the local group's, and then the remote group's.
void gather_from_both_groups(Communicator& among, ConstBytes own, Bytes all);

template <class Record>
std::vector<Record> gather_records(Communicator& among, const Record& own) {
  std::vector<Record> all(static_cast<std::size_t>(among.size() + among.remote_ranks().size()));
  gather_from_both_groups(among, bytes_of(own), std::as_writable_bytes(std::span(all)));
  return all;
}

}  // namespace isomer::mpi

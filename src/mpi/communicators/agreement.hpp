// How the members of a new communicator learn about it.
#pragma once

#include <forward_list>
#include <optional>
#include <vector>

#include "mpi/communicators/communicator.hpp"
#include "mpi_device/operation.hpp"

namespace isomer::mpi {

/// Addresses internal messages on a communicator to and from processes.
class Courier {
 public:
  Courier(const Communicator& on, Traffic traffic, int tag) noexcept
      : context_(on.context(traffic)), tag_(tag) {}

  /// For one collective over `on`.
  explicit Courier(Communicator& on) noexcept
      : Courier(on, Traffic::collective, on.next_collective_tag()) {}

  device::Outgoing to(int rank, ConstBytes data) const noexcept;
  device::Key from(int rank) const noexcept { return {context_, rank, tag_}; }

  /// Sends to `rank` and receives from it.
  void trade(int rank, ConstBytes own, Bytes theirs) const;

 private:
  ContextId context_;
  int tag_;
};

/// Both groups, in an order that all members agree on.
std::vector<int> all_ranks(const Communicator::Members& members);

/// The first member of `child` issues its context, which goes down a binomial tree.
class Agreement {
 public:
  Agreement(const Courier& courier, Communicator& child);

  /// Whether the child has its context, and nothing is left with the device.
  bool advance();
  void wait();

 private:
  void pass_on();

  Courier courier_;
  Ref<Communicator> child_;
  std::vector<int> ranks_;
  std::size_t own_;
  ContextId context_ = 0;
  std::optional<device::Receive> receive_;
  std::forward_list<device::Send> sends_;
};

/// Collective. Fills `all` with everybody's `own`: the local group's, and then the remote group's.
void gather_from_both_groups(Communicator& among, ConstBytes own, Bytes all);

template <class Record>
std::vector<Record> gather_records(Communicator& among, const Record& own) {
  std::vector<Record> all(among.local_ranks().size() + among.remote_ranks().size());
  gather_from_both_groups(among, bytes_of(own), std::as_writable_bytes(std::span(all)));
  return all;
}

}  // namespace isomer::mpi

// Under `oshrun --check`: the parts of a collective whose senders and receivers are compared in
// pairs. The arguments have been decoded, and so are valid where they count.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "checks/pairing.hpp"
#include "mpi/collectives/movements.hpp"

namespace isomer::mpi {

class PartList {
 public:
  /// Only a topology can name a peer twice.
  enum class Peers : bool { distinct, may_repeat };

  explicit PartList(Communicator& comm, Peers peers = Peers::distinct) noexcept
      : comm_(comm), peers_(peers) {}

  /// Two ranks' parts meet in the order in which they are added. `peer` may be MPI_PROC_NULL.
  void send(int peer, const Elements& part) { add(peer, true, part); }
  void receive(int peer, const Elements& part) { add(peer, false, part); }

  /// Once the collective has been announced, even if this rank has no part.
  void submit();

 private:
  void add(int peer, bool is_sender, const Elements& part);

  Communicator& comm_;
  Peers peers_;
  std::vector<checks::PartEnd> ends_;
  std::map<std::pair<int, bool>, std::uint64_t> turns_;  // by peer and direction
};

}  // namespace isomer::mpi

// The collectives that only move data, decoded: every argument is checked, nothing is yet read or
// sent, and no array of the caller's is referred to. So one may be run later, or many times.
#pragma once

#include <mpi.h>

#include <cstdint>

#include "mpi/collectives/parts.hpp"
#include "mpi/collectives/roles.hpp"
#include "mpi/communicators/communicator.hpp"

namespace isomer::mpi {

struct Broadcast {
  Operand data;
  int root;
};

struct Allgather {
  Operand own;  // empty if `in_place`
  Operand all;
  bool in_place;
};

struct VaryingAllgather {
  Operand own;  // empty if `in_place`
  Parts all;
  bool in_place;
};

/// All-to-all, gather and scatter.
struct Exchange {
  Parts outgoing;  // none if `in_place`: the incoming parts' old contents go out
  Parts incoming;
  bool in_place = false;
};

/// These two are arguments as the program gave them, which may be MPI_IN_PLACE or, on a rank
/// where they mean nothing, anything at all.
struct Elements {
  const void* address;
  MPI_Count count;
  MPI_Datatype type;

  Operand operand() const { return {address, count, type}; }
};

/// A buffer with a part for each member, as the plain, the v and the w calls describe it.
class PartArguments {
 public:
  explicit PartArguments(const Elements& each) noexcept : each_(each) {}
  PartArguments(const void* address, MPI_Count count, MPI_Datatype type) noexcept
      : each_{address, count, type} {}
  PartArguments(const void* address, Numbers counts, Numbers displacements,
                MPI_Datatype type) noexcept
      : spread_(Spread::varying),
        each_{address, 0, type},
        counts_(counts),
        displacements_(displacements) {}
  PartArguments(const void* address, Numbers counts, Numbers displacements,
                const MPI_Datatype* types) noexcept
      : spread_(Spread::typed),
        each_{address, 0, MPI_DATATYPE_NULL},
        counts_(counts),
        displacements_(displacements),
        types_(types) {}

  const void* address() const noexcept { return each_.address; }

  /// Null for the v and the w calls.
  const Elements* equal_part() const noexcept {
    return spread_ == Spread::equal ? &each_ : nullptr;
  }

  /// With no members, nothing is looked at.
  Parts parts(int members) const;

 private:
  enum class Spread : std::uint8_t { equal, varying, typed };

  Spread spread_ = Spread::equal;
  Elements each_;
  Numbers counts_;
  Numbers displacements_;
  const MPI_Datatype* types_ = nullptr;
};

/// Parts are by peer, so on an intercommunicator they are the remote group's. The first
/// `decode_allgather` is for intracommunicators only.
Broadcast decode_broadcast(const Communicator& comm, const Elements& data, int root);
Allgather decode_allgather(const Communicator& comm, const Elements& own, const Elements& each);
VaryingAllgather decode_allgather(const Communicator& comm, const Elements& own,
                                  const PartArguments& all);
Exchange decode_gather(const Communicator& comm, const Elements& own, const PartArguments& all,
                       int root);
Exchange decode_scatter(const Communicator& comm, const PartArguments& all, const Elements& own,
                        int root);
Exchange decode_alltoall(const Communicator& comm, const PartArguments& send,
                         const PartArguments& receive);

}  // namespace isomer::mpi

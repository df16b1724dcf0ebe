// The collectives that only move data, decoded: every argument is checked, nothing is yet read or
// sent, and no array of the caller's is referred to. So one may be run later, or many times.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <span>

#include "mpi/collectives/parts.hpp"
#include "mpi/collectives/roles.hpp"
#include "mpi/communicators/communicator.hpp"

namespace isomer::mpi {

/// The program's buffers that a collective only reads.
using Sources = std::span<const layout::Buffer>;

struct Barrier {
  static Sources sources() noexcept { return {}; }
};

struct Broadcast {
  Sources sources() const noexcept { return {&data.buffer, role == Role::root ? 1U : 0U}; }

  Operand data;
  int root;
  Role role;
};

struct Rooted {
  Operand own;  // empty if it is in place
  Parts all;
  int root;
  Role role;
};

struct Gather : Rooted {
  Sources sources() const noexcept { return {&own.buffer, 1}; }
};

struct Scatter : Rooted {
  Sources sources() const noexcept { return all.buffers(); }
};

struct Allgather {
  Sources sources() const noexcept { return {&own.buffer, 1}; }

  Operand own;  // empty if it is in place
  Parts all;
};

struct Alltoall {
  Sources sources() const noexcept { return outgoing.buffers(); }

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

  /// One member's count and type, once `parts` has checked them. The address is the buffer's.
  Elements part_of(int member) const noexcept {
    if (spread_ == Spread::equal) return each_;
    return {each_.address, counts_[member], spread_ == Spread::typed ? types_[member] : each_.type};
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

/// Parts are by peer, so on an intercommunicator they are the remote group's.
Broadcast decode_broadcast(const Communicator& comm, const Elements& data, int root);
Rooted decode_rooted(const Communicator& comm, const Elements& own, const PartArguments& all,
                     int root, bool is_gather);
Allgather decode_allgather(const Communicator& comm, const Elements& own, const PartArguments& all);
Alltoall decode_alltoall(const Communicator& comm, const PartArguments& send,
                         const PartArguments& receive);

}  // namespace isomer::mpi

#include "mpi/collectives/parts.hpp"

namespace isomer::mpi {

MPI_Count count_for_all(MPI_Count count, int members) {
  MPI_Count total = 0;
  if (__builtin_mul_overflow(checked_count(count), members, &total)) {
    fail(MPI_ERR_COUNT, "{} elements for each of {} ranks do not fit in memory", count, members);
  }
  return total;
}

Parts Parts::equal(int members, const void* address, MPI_Count count, MPI_Datatype type) {
  Parts parts;
  parts.whole_ = Operand(address, count_for_all(count, members), type);
  parts.each_ = parts.whole_.buffer.size / static_cast<std::size_t>(members);
  return parts;
}

Parts Parts::varying(int members, const void* address, Numbers counts, Numbers displacements,
                     MPI_Datatype type) {
  const MPI_Count extent = datatype_of(type).extent();
  const auto bytes_before = [&](int member, std::size_t size) {
    MPI_Count bytes = 0;
    if (size != 0 && __builtin_mul_overflow(displacements[member], extent, &bytes)) {
      fail(MPI_ERR_ARG, "displacement {} lies outside memory", displacements[member]);
    }
    return bytes;
  };
  Parts parts;
  parts.listed_.reserve(static_cast<std::size_t>(members));
  for (int member = 0; member < members; ++member) {
    if (std::size_t size = 0; is_plain_buffer(address, counts[member], type, size)) [[likely]] {
      parts.listed_.push_back({Datatype::displaced(address, bytes_before(member, size)), size});
    } else {
      const Operand operand(address, counts[member], type);
      parts.append(operand, bytes_before(member, operand.buffer.size));
    }
  }
  return parts;
}

Parts Parts::typed(int members, const void* address, Numbers counts, Numbers displacements,
                   const MPI_Datatype* types) {
  Parts parts;
  parts.listed_.reserve(static_cast<std::size_t>(members));
  for (int member = 0; member < members; ++member) {
    // Displaced first, since from MPI_BOTTOM a displacement is an address.
    const void* const start =
        address == MPI_IN_PLACE ? address : Datatype::displaced(address, displacements[member]);
    // Programs leave the type of an empty part null.
    parts.append(counts[member] != 0 ? Operand(start, counts[member], types[member]) : Operand(),
                 0);
  }
  return parts;
}

void Parts::append(const Operand& operand, MPI_Count displacement) {
  layout::Buffer& part = listed_.emplace_back(operand.buffer);
  part.origin = Datatype::displaced(part.origin, displacement);
  if (operand.owner && (owners_.empty() || &*owners_.back() != &*operand.owner)) {
    owners_.push_back(operand.owner);
  }
}

}  // namespace isomer::mpi

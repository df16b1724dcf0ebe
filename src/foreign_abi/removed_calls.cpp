// What MPI 3 removed and other ABIs still have, where a successor under the old name will not do.
#include <cstdio>
#include <functional>
#include <optional>
#include <vector>

#include "foreign_abi/call.hpp"

namespace isomer::translation {
namespace {

/// Stores `of(lower bound, extent)`.
template <class Bound>
int give_bound(const char* call, Their<MPI_Datatype> datatype, MPI_Aint* result, Bound of) {
  return their_result(guarded(call, mpi::no_handle, [&] {
    MPI_Aint& place = required(result, "the result");
    MPI_Aint lower = 0;
    MPI_Aint extent = 0;
    const int code = PMPI_Type_get_extent(handle<MPI_Datatype>(datatype), &lower, &extent);
    place = of(lower, extent);
    return code;
  }));
}

bool is_marker(MPI_Datatype type) noexcept {
  return address_of(type) == lb_marker || address_of(type) == ub_marker;
}

/// The members that hold data make a struct, which is then given the bounds of the markers.
int struct_with_markers(std::span<const MPI_Datatype> types, const int* lengths,
                        const MPI_Aint* displacements, MPI_Datatype* made) {
  std::vector<int> kept_lengths(lengths, lengths + types.size());
  std::vector<MPI_Datatype> kept_types(types.begin(), types.end());
  std::optional<MPI_Aint> lower;
  std::optional<MPI_Aint> upper;
  for (std::size_t at = 0; at < types.size(); ++at) {
    if (!is_marker(types[at])) continue;
    const MPI_Aint place = displacements[at];
    if (lengths[at] > 0 && address_of(types[at]) == lb_marker)
      lower = std::min(place, lower.value_or(place));
    if (lengths[at] > 0 && address_of(types[at]) == ub_marker)
      upper = std::max(place, upper.value_or(place));
    kept_lengths[at] = std::min(lengths[at], 0);
    kept_types[at] = MPI_BYTE;
  }
  MPI_Datatype data = MPI_DATATYPE_NULL;
  const int failure = isomer_MPI_Type_create_struct(
      static_cast<int>(types.size()), kept_lengths.data(), displacements, kept_types.data(), &data);
  if (failure != MPI_SUCCESS) return failure;
  MPI_Aint start = 0;
  MPI_Aint extent = 0;
  PMPI_Type_get_extent(data, &start, &extent);
  const MPI_Aint first = lower.value_or(start);
  const MPI_Aint end = upper.value_or(start + extent);
  const int code = PMPI_Type_create_resized(data, first, end - first, made);
  PMPI_Type_free(&data);
  return code;
}

}  // namespace

/// MPI_LB and MPI_UB may be among the types.
int adapted_MPI_Type_create_struct(int count, const int lengths[], const MPI_Aint displacements[],
                                   const MPI_Datatype types[], MPI_Datatype* made) {
  const bool is_whole =
      count > 0 && lengths != nullptr && displacements != nullptr && types != nullptr;
  const std::span members(types, is_whole ? count : 0);
  if (std::ranges::none_of(members, is_marker))
    return isomer_MPI_Type_create_struct(count, lengths, displacements, types, made);
  return guarded("MPI_Type_create_struct", mpi::no_handle,
                 [&] { return struct_with_markers(members, lengths, displacements, made); });
}

int adapted_MPI_Type_get_name(MPI_Datatype type, char* name, int* length) {
  if (!is_marker(type) || name == nullptr || length == nullptr)
    return isomer_MPI_Type_get_name(type, name, length);
  *length = std::sprintf(name, address_of(type) == lb_marker ? "MPI_LB" : "MPI_UB");
  return MPI_SUCCESS;
}

ISOMER_FOREIGN_CALL(int, MPI_Type_extent, (Their<MPI_Datatype> datatype, MPI_Aint* result)) {
  return give_bound("MPI_Type_extent", datatype, result,
                    [](MPI_Aint, MPI_Aint extent) { return extent; });
}

ISOMER_FOREIGN_CALL(int, MPI_Type_lb, (Their<MPI_Datatype> datatype, MPI_Aint* result)) {
  return give_bound("MPI_Type_lb", datatype, result,
                    [](MPI_Aint lower, MPI_Aint) { return lower; });
}

ISOMER_FOREIGN_CALL(int, MPI_Type_ub, (Their<MPI_Datatype> datatype, MPI_Aint* result)) {
  return give_bound("MPI_Type_ub", datatype, result, std::plus());
}

}  // namespace isomer::translation

#include "mpi/operations/operation.hpp"

#include <algorithm>
#include <utility>

#include "mpi/datatypes/datatype.hpp"
#include "mpi/errors/failure.hpp"

namespace isomer::mpi {

const char* predefined_name_of(MPI_Op op) noexcept {
  const std::pair<MPI_Op, const char*> names[] = {
      {MPI_SUM, "MPI_SUM"},         {MPI_MIN, "MPI_MIN"},       {MPI_MAX, "MPI_MAX"},
      {MPI_PROD, "MPI_PROD"},       {MPI_BAND, "MPI_BAND"},     {MPI_BOR, "MPI_BOR"},
      {MPI_BXOR, "MPI_BXOR"},       {MPI_LAND, "MPI_LAND"},     {MPI_LOR, "MPI_LOR"},
      {MPI_LXOR, "MPI_LXOR"},       {MPI_MINLOC, "MPI_MINLOC"}, {MPI_MAXLOC, "MPI_MAXLOC"},
      {MPI_REPLACE, "MPI_REPLACE"}, {MPI_NO_OP, "MPI_NO_OP"},
  };
  for (const auto& [handle, name] : names) {
    if (handle == op) return name;
  }
  return nullptr;
}

void UserOperation::apply(const void* left, void* right, std::size_t count, MPI_Datatype type,
                          MPI_Count extent) const {
  auto remaining = static_cast<MPI_Count>(count);
  for (MPI_Count offset = 0; remaining > 0;) {
    const MPI_Count step = std::min(remaining, largest_count_);
    function_(Datatype::displaced(left, offset), Datatype::displaced(right, offset), step, type);
    offset += step * extent;
    remaining -= step;
  }
}

UserOperation& user_operation_of(MPI_Op op) {
  if (auto* const operation = Object::behind<UserOperation>(op)) return *operation;
  if (const char* const name = predefined_name_of(op)) fail(MPI_ERR_OP, "{} is predefined", name);
  fail_handle({MPI_ERR_OP, "operation", "MPI_OP_NULL"}, op, MPI_OP_NULL);
}

}  // namespace isomer::mpi

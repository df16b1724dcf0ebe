#include "mpi/datatypes/predefined.hpp"

#include "mpi/abi/habits.hpp"
#include "mpi/datatypes/predefined_table.hpp"
#include "mpi/datatypes/typemap.hpp"

namespace isomer::mpi {
namespace {

bool allows(Reducible reducible, layout::Operation operation) noexcept {
  using enum layout::Operation;
  const bool is_logical =
      operation == logical_and || operation == logical_or || operation == logical_xor;
  switch (reducible) {
    case Reducible::fully: return true;
    case Reducible::as_real: return !is_logical || faces::habits.has_logical_reals;
    case Reducible::logically: return is_logical;
    case Reducible::bitwise:
      return operation == bit_and || operation == bit_or || operation == bit_xor ||
             faces::habits.has_numeric_bytes;
    case Reducible::never: break;
  }
  return false;
}

Typemap typemap_of(const Scalar& scalar, MPI_Datatype type, std::size_t alignment) {
  const auto size = static_cast<MPI_Count>(scalar.size);
  return {.shape = {.size = size, .extent = size, .true_extent = size},
          .alignment = static_cast<MPI_Count>(alignment),
          .pattern = layout::Pattern::bytes(0, scalar.size),
          .signature = Signature::of(scalar, slot_of(type))};
}

MPI_Datatype handle_in(std::size_t slot) noexcept {
  return reinterpret_cast<MPI_Datatype>(address_of(MPI_DATATYPE_NULL) + slot);
}

Typemap typemap_of(const PredefinedRow& row, const PredefinedType* self) {
  const auto [value_type, index_type] = halves_of(handle_in(row.slot));
  TypemapBuilder builder;
  builder.add(typemap_of(row.value, value_type, row.alignment), 0, 1);
  if (row.index.size != 0) {
    builder.add(typemap_of(row.index, index_type, 1), static_cast<MPI_Count>(row.index_offset), 1);
  }
  Typemap map = std::move(builder).finish();
  map.basic_type = self;
  return map;
}

}  // namespace

std::pair<MPI_Datatype, MPI_Datatype> halves_of(MPI_Datatype type) noexcept {
  if (type == MPI_FLOAT_INT) return {MPI_FLOAT, MPI_INT};
  if (type == MPI_DOUBLE_INT) return {MPI_DOUBLE, MPI_INT};
  if (type == MPI_LONG_INT) return {MPI_LONG, MPI_INT};
  if (type == MPI_2INT) return {MPI_INT, MPI_INT};
  if (type == MPI_SHORT_INT) return {MPI_SHORT, MPI_INT};
  if (type == MPI_LONG_DOUBLE_INT) return {MPI_LONG_DOUBLE, MPI_INT};
  if (type == MPI_2REAL) return {MPI_REAL, MPI_REAL};
  if (type == MPI_2DOUBLE_PRECISION) return {MPI_DOUBLE_PRECISION, MPI_DOUBLE_PRECISION};
  if (type == MPI_2INTEGER) return {MPI_INTEGER, MPI_INTEGER};
  return {type, MPI_DATATYPE_NULL};
}

constinit const std::array<std::uint8_t, datatype_slots> dense_sizes = [] {
  std::array<std::uint8_t, datatype_slots> sizes{};
  for (const PredefinedRow& row : rows::table) {
    const std::size_t size = row.value.size + row.index.size;
    if (size == row.extent) sizes[row.slot] = static_cast<std::uint8_t>(size);
  }
  return sizes;
}();

std::array<PredefinedType*, datatype_slots> predefined_types{};

PredefinedType::PredefinedType(const PredefinedRow& row)
    : Datatype(typemap_of(row, this), handle_in(row.slot)) {
  set_name(row.name);
  commit();
  for (std::size_t index = 0; index < kernels_.size(); ++index) {
    const auto operation = static_cast<layout::Operation>(index);
    if (allows(row.reducible, operation)) kernels_[index] = row.reduction_for(operation).kernel;
  }
}

void create_predefined_datatypes() {
  for (const PredefinedRow& row : rows::table) {
    if (predefined_types[row.slot] == nullptr) predefined_types[row.slot] = new PredefinedType(row);
  }
}

}  // namespace isomer::mpi

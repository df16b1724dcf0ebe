// The constructors of vectors, lists of blocks and structures.
#include <utility>

#include "mpi/calls/call.hpp"
#include "mpi/datatypes/construction.hpp"

namespace isomer::mpi {
namespace {

/// What a stride or a displacement counts.
enum class Unit { extents, bytes };

MPI_Count checked_block_length(MPI_Count length) {
  if (length < 0) fail(MPI_ERR_ARG, "block length {} is negative", length);
  return length;
}

void add_distances(Recipe& recipe, const WideArray& distances, Unit unit) {
  unit == Unit::bytes ? recipe.add_addresses(distances) : recipe.add_counts(distances);
}

void make_contiguous(Recipe recipe, MPI_Count count, MPI_Datatype type, MPI_Datatype* made) {
  checked_count(count);
  recipe.add_counts({count}).add_type(type);
  construct(std::move(recipe), made);
}

void make_vector(Recipe recipe, MPI_Count count, MPI_Count length, MPI_Count stride, Unit unit,
                 MPI_Datatype type, MPI_Datatype* made) {
  checked_count(count);
  recipe.add_counts({count, checked_block_length(length)}).add_type(type);
  add_distances(recipe, {stride}, unit);
  construct(std::move(recipe), made);
}

/// `lengths` has one entry for each block, or one for all of them. So has `types`.
void make_blocks(Recipe recipe, const WideArray& lengths, const WideArray& displacements, Unit unit,
                 std::span<const MPI_Datatype> types, MPI_Datatype* made) {
  recipe.add_counts({std::ssize(displacements)}).add_counts(lengths);
  add_distances(recipe, displacements, unit);
  for (const MPI_Count length : lengths) checked_block_length(length);
  for (MPI_Datatype type : types) recipe.add_type(type);
  construct(std::move(recipe), made);
}

void make_resized(Recipe recipe, MPI_Datatype type, MPI_Count lower_bound, MPI_Count extent,
                  MPI_Datatype* made) {
  recipe.add_addresses({lower_bound, extent}).add_type(type);
  construct(std::move(recipe), made);
}

}  // namespace

// MPI_Aint and MPI_Count are one type wherever Isomer runs.

ISOMER_MPI_TWINS(Type_contiguous, (Count count, MPI_Datatype old, MPI_Datatype* made), no_handle,
                 { make_contiguous(Recipe::of<Count>(MPI_COMBINER_CONTIGUOUS), count, old, made); })

ISOMER_MPI_TWINS(Type_vector,
                 (Count count, Count length, Count stride, MPI_Datatype old, MPI_Datatype* made),
                 no_handle, {
                   make_vector(Recipe::of<Count>(MPI_COMBINER_VECTOR), count, length, stride,
                               Unit::extents, old, made);
                 })

ISOMER_MPI_TWINS(Type_create_hvector,
                 (Count count, Count length, MPI_Aint stride, MPI_Datatype old, MPI_Datatype* made),
                 no_handle, {
                   make_vector(Recipe::of<Count>(MPI_COMBINER_HVECTOR), count, length, stride,
                               Unit::bytes, old, made);
                 })

ISOMER_MPI_TWINS(Type_indexed,
                 (Count count, const Count* lengths, const Count* displacements, MPI_Datatype old,
                  MPI_Datatype* made),
                 no_handle, {
                   make_blocks(Recipe::of<Count>(MPI_COMBINER_INDEXED),
                               widened(lengths, count, "array_of_blocklengths"),
                               widened(displacements, count, "array_of_displacements"),
                               Unit::extents, {&old, 1}, made);
                 })

ISOMER_MPI_TWINS(Type_create_hindexed,
                 (Count count, const Count* lengths, const MPI_Aint* displacements,
                  MPI_Datatype old, MPI_Datatype* made),
                 no_handle, {
                   make_blocks(Recipe::of<Count>(MPI_COMBINER_HINDEXED),
                               widened(lengths, count, "array_of_blocklengths"),
                               widened(displacements, count, "array_of_displacements"), Unit::bytes,
                               {&old, 1}, made);
                 })

ISOMER_MPI_TWINS(Type_create_indexed_block,
                 (Count count, Count length, const Count* displacements, MPI_Datatype old,
                  MPI_Datatype* made),
                 no_handle, {
                   make_blocks(Recipe::of<Count>(MPI_COMBINER_INDEXED_BLOCK), {length},
                               widened(displacements, count, "array_of_displacements"),
                               Unit::extents, {&old, 1}, made);
                 })

ISOMER_MPI_TWINS(Type_create_hindexed_block,
                 (Count count, Count length, const MPI_Aint* displacements, MPI_Datatype old,
                  MPI_Datatype* made),
                 no_handle, {
                   make_blocks(Recipe::of<Count>(MPI_COMBINER_HINDEXED_BLOCK), {length},
                               widened(displacements, count, "array_of_displacements"), Unit::bytes,
                               {&old, 1}, made);
                 })

ISOMER_MPI_TWINS(Type_create_struct,
                 (Count count, const Count* lengths, const MPI_Aint* displacements,
                  const MPI_Datatype* types, MPI_Datatype* made),
                 no_handle, {
                   make_blocks(Recipe::of<Count>(MPI_COMBINER_STRUCT),
                               widened(lengths, count, "array_of_blocklengths"),
                               widened(displacements, count, "array_of_displacements"), Unit::bytes,
                               required_array(types, count, "array_of_types"), made);
                 })

ISOMER_MPI_TWINS(Type_create_resized,
                 (MPI_Datatype old, MPI_Aint lower_bound, MPI_Aint extent, MPI_Datatype* made),
                 no_handle, {
                   make_resized(Recipe::of<Count>(MPI_COMBINER_RESIZED), old, lower_bound, extent,
                                made);
                 })

}  // namespace isomer::mpi

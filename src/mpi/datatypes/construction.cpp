#include "mpi/datatypes/construction.hpp"

#include <utility>

#include "mpi/datatypes/checked_arithmetic.hpp"
#include "mpi/datatypes/derived.hpp"

namespace isomer::mpi {
namespace {

/// The typemap that stands for each of a recipe's types.
using OldTypes = std::function<const Typemap&(std::size_t index)>;

Typemap vector_from(const Recipe& recipe, const Typemap& old) {
  const bool is_in_extents = recipe.combiner == MPI_COMBINER_VECTOR;
  RecipeReader reader(recipe);
  const WideArray sizes = reader.counts(2);
  const MPI_Count stride = (is_in_extents ? reader.counts(1) : reader.addresses(1))[0];
  const MPI_Count step =
      sizes[0] > 1 ? checked_product(stride, is_in_extents ? old.shape.extent : 1) : 0;
  return strided_blocks(old, sizes[0], sizes[1], step);
}

Typemap blocks_from(const Recipe& recipe, const OldTypes& olds) {
  const int kind = recipe.combiner;
  const bool has_one_length =
      kind == MPI_COMBINER_INDEXED_BLOCK || kind == MPI_COMBINER_HINDEXED_BLOCK;
  const bool is_in_extents = kind == MPI_COMBINER_INDEXED || kind == MPI_COMBINER_INDEXED_BLOCK;
  RecipeReader reader(recipe);
  const MPI_Count count = reader.counts(1)[0];
  const WideArray lengths = reader.counts(has_one_length ? 1 : count);
  const WideArray places = is_in_extents ? reader.counts(count) : reader.addresses(count);
  TypemapBuilder builder;
  for (std::size_t block = 0; block < places.size(); ++block) {
    const Typemap& old = olds(kind == MPI_COMBINER_STRUCT ? block : 0);
    const MPI_Count length = lengths[has_one_length ? 0 : block];
    if (length > 0)
      builder.add(old, checked_product(places[block], is_in_extents ? old.shape.extent : 1),
                  length);
  }
  return std::move(builder).finish();
}

Typemap typemap_from(const Recipe& recipe, const OldTypes& olds) {
  switch (recipe.combiner) {
    case MPI_COMBINER_DUP: return olds(0);
    case MPI_COMBINER_CONTIGUOUS:
      return copies_of(olds(0), 0, RecipeReader(recipe).counts(1)[0], olds(0).shape.extent);
    case MPI_COMBINER_VECTOR:
    case MPI_COMBINER_HVECTOR: return vector_from(recipe, olds(0));
    case MPI_COMBINER_SUBARRAY:
    case MPI_COMBINER_DARRAY: return array_from(recipe, olds(0));
    case MPI_COMBINER_RESIZED: {
      const WideArray bounds = RecipeReader(recipe).addresses(2);
      return resized(olds(0), bounds[0], bounds[1]);
    }
    default: return blocks_from(recipe, olds);
  }
}

}  // namespace

void construct(Recipe recipe, MPI_Datatype* made) {
  Typemap map = typemap_from(
      recipe, [&](std::size_t index) -> const Typemap& { return recipe.types[index]->typemap(); });
  give_new_type(std::move(map), std::move(recipe), made);
}

Typemap rescaled(const Datatype& type, const std::function<MPI_Count(const Datatype&)>& size_of) {
  if (counts_as_predefined(type))
    return copies_of(datatype_of(MPI_BYTE).typemap(), 0, size_of(type), 1);
  const Recipe& recipe = as_derived(type)->recipe();
  std::vector<Typemap> olds;
  olds.reserve(recipe.types.size());
  for (const Ref<Datatype>& old : recipe.types) olds.push_back(rescaled(*old, size_of));
  return typemap_from(recipe, [&](std::size_t index) -> const Typemap& { return olds[index]; });
}

}  // namespace isomer::mpi

#include "mpi/datatypes/rescaling.hpp"

#include "mpi/datatypes/checked_arithmetic.hpp"
#include "mpi/datatypes/derived.hpp"

namespace isomer::mpi {
namespace {

Typemap vector_from(const Recipe& recipe, const Typemap& old) {
  RecipeReader reader(recipe);
  const WideArray sizes = reader.counts(2);
  const MPI_Count stride = recipe.combiner == MPI_COMBINER_VECTOR
                               ? checked_product(reader.counts(1)[0], old.shape.extent)
                               : reader.addresses(1)[0];
  return strided_blocks(old, sizes[0], sizes[1], stride);
}

Typemap blocks_from(const Recipe& recipe, const std::vector<Typemap>& olds) {
  const int kind = recipe.combiner;
  const bool has_one_length =
      kind == MPI_COMBINER_INDEXED_BLOCK || kind == MPI_COMBINER_HINDEXED_BLOCK;
  const bool is_portable = kind == MPI_COMBINER_INDEXED || kind == MPI_COMBINER_INDEXED_BLOCK;
  RecipeReader reader(recipe);
  const MPI_Count count = reader.counts(1)[0];
  const WideArray lengths = reader.counts(has_one_length ? 1 : count);
  const WideArray places = is_portable ? reader.counts(count) : reader.addresses(count);
  TypemapBuilder builder;
  for (std::size_t block = 0; block < places.size(); ++block) {
    const Typemap& old = olds[kind == MPI_COMBINER_STRUCT ? block : 0];
    const MPI_Count length = lengths[has_one_length ? 0 : block];
    if (length > 0)
      builder.add(old, checked_product(places[block], is_portable ? old.shape.extent : 1), length);
  }
  return std::move(builder).finish();
}

}  // namespace

Typemap rescaled(const Datatype& type, const std::function<MPI_Count(const Datatype&)>& size_of) {
  if (counts_as_predefined(type))
    return copies_of(datatype_of(MPI_BYTE).typemap(), 0, size_of(type), 1);
  const Recipe& recipe = as_derived(type)->recipe();
  std::vector<Typemap> olds;
  olds.reserve(recipe.types.size());
  for (const Ref<Datatype>& old : recipe.types) olds.push_back(rescaled(*old, size_of));
  switch (recipe.combiner) {
    case MPI_COMBINER_DUP: return olds[0];
    case MPI_COMBINER_CONTIGUOUS:
      return copies_of(olds[0], 0, RecipeReader(recipe).counts(1)[0], olds[0].shape.extent);
    case MPI_COMBINER_VECTOR:
    case MPI_COMBINER_HVECTOR: return vector_from(recipe, olds[0]);
    case MPI_COMBINER_SUBARRAY:
    case MPI_COMBINER_DARRAY: return array_from(recipe, olds[0]);
    case MPI_COMBINER_RESIZED: {
      const WideArray bounds = RecipeReader(recipe).addresses(2);
      return resized(olds[0], bounds[0], bounds[1]);
    }
    default: return blocks_from(recipe, olds);
  }
}

}  // namespace isomer::mpi

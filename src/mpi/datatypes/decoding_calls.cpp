// The calls that tell how a datatype was made.
#include <algorithm>

#include "mpi/calls/call.hpp"
#include "mpi/datatypes/derived.hpp"
#include "util/immortal.hpp"

namespace isomer::mpi {
namespace {

const Recipe& recipe_of(MPI_Datatype handle) {
  static Immortal<Recipe> named;
  const DerivedType* const derived = as_derived(datatype_of(handle));
  return derived != nullptr ? derived->recipe() : *named;
}

const Recipe& small_recipe_of(MPI_Datatype handle) {
  const Recipe& recipe = recipe_of(handle);
  if (recipe.is_large) {
    fail(MPI_ERR_TYPE, "{} was made by a _c constructor, so it needs the _c form of this call",
         datatype_of(handle).label());
  }
  return recipe;
}

template <class Count>
void tell_envelope(const Recipe& recipe, Count* integers, Count* addresses, Count* types,
                   int* combiner) {
  required(integers, "num_integers") = count_or_undefined<Count>(std::ssize(recipe.integers));
  required(addresses, "num_addresses") = count_or_undefined<Count>(std::ssize(recipe.addresses));
  required(types, "num_datatypes") = count_or_undefined<Count>(std::ssize(recipe.types));
  required(combiner, "combiner") = recipe.combiner;
}

/// An array of the caller's.
template <class T>
struct Room {
  T* first;
  MPI_Count capacity;

  T* checked_for(std::size_t count, const char* name) const {
    if (std::cmp_less(capacity, count)) {
      fail(MPI_ERR_ARG, "{} has room for {} entries, but the datatype has {}", name, capacity,
           count);
    }
    return required_array(first, static_cast<MPI_Count>(count), name).data();
  }
};

void tell_contents(MPI_Datatype handle, const Recipe& recipe, Room<int> integers,
                   Room<MPI_Aint> addresses, Room<MPI_Count> counts, Room<MPI_Datatype> types) {
  if (recipe.combiner == MPI_COMBINER_NAMED) {
    fail(MPI_ERR_TYPE, "{} is predefined and has no contents", datatype_of(handle).label());
  }
  std::ranges::copy(recipe.integers,
                    integers.checked_for(recipe.integers.size(), "array_of_integers"));
  std::ranges::copy(recipe.addresses,
                    addresses.checked_for(recipe.addresses.size(), "array_of_addresses"));
  std::ranges::copy(recipe.large_counts,
                    counts.checked_for(recipe.large_counts.size(), "array_of_large_counts"));
  std::ranges::transform(recipe.types, types.checked_for(recipe.types.size(), "array_of_datatypes"),
                         [](const Ref<Datatype>& type) { return give_equal_type(*type); });
}

}  // namespace

ISOMER_MPI_CALL(Type_get_envelope,
                (MPI_Datatype type, int* integers, int* addresses, int* types, int* combiner),
                no_handle,
                { tell_envelope(small_recipe_of(type), integers, addresses, types, combiner); })

ISOMER_MPI_CALL(Type_get_envelope_c,
                (MPI_Datatype type, MPI_Count* integers, MPI_Count* addresses, MPI_Count* counts,
                 MPI_Count* types, int* combiner),
                no_handle, {
                  const Recipe& recipe = recipe_of(type);
                  tell_envelope(recipe, integers, addresses, types, combiner);
                  required(counts, "num_large_counts") = std::ssize(recipe.large_counts);
                })

ISOMER_MPI_CALL(Type_get_contents,
                (MPI_Datatype type, int max_integers, int max_addresses, int max_types,
                 int* integers, MPI_Aint* addresses, MPI_Datatype* types),
                no_handle, {
                  tell_contents(type, small_recipe_of(type), {integers, max_integers},
                                {addresses, max_addresses}, {}, {types, max_types});
                })

ISOMER_MPI_CALL(Type_get_contents_c,
                (MPI_Datatype type, MPI_Count max_integers, MPI_Count max_addresses,
                 MPI_Count max_counts, MPI_Count max_types, int* integers, MPI_Aint* addresses,
                 MPI_Count* counts, MPI_Datatype* types),
                no_handle, {
                  tell_contents(type, recipe_of(type), {integers, max_integers},
                                {addresses, max_addresses}, {counts, max_counts},
                                {types, max_types});
                })

}  // namespace isomer::mpi

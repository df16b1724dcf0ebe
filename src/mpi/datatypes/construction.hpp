// The typemap that a recipe describes.
#pragma once

#include <functional>

#include "mpi/datatypes/recipe.hpp"
#include "mpi/datatypes/typemap.hpp"

namespace isomer::mpi {

/// The last step of a constructor, once all its arguments are in the recipe.
void construct(Recipe recipe, MPI_Datatype* made);

/// The same type out of basic types of other sizes. Only its shape and its pattern count. Basic
/// types need no alignment there.
Typemap rescaled(const Datatype& type, const std::function<MPI_Count(const Datatype&)>& size_of);

/// For a subarray or a distributed array of `old`.
Typemap array_from(const Recipe& recipe, const Typemap& old);

}  // namespace isomer::mpi

// Making a datatype again from its recipe, out of basic types of other sizes.
#pragma once

#include <functional>

#include "mpi/datatypes/recipe.hpp"
#include "mpi/datatypes/typemap.hpp"

namespace isomer::mpi {

/// Only its shape and its pattern count. Basic types need no alignment there.
Typemap rescaled(const Datatype& type, const std::function<MPI_Count(const Datatype&)>& size_of);

/// Takes a recipe's arguments back, in the order in which they were added.
class RecipeReader {
 public:
  explicit RecipeReader(const Recipe& recipe) noexcept : recipe_(recipe) {}

  WideArray integers(MPI_Count count) { return take(recipe_.integers, integers_, count); }
  WideArray addresses(MPI_Count count) {
    return take(recipe_.is_large ? recipe_.large_counts : recipe_.addresses, addresses_, count);
  }
  WideArray counts(MPI_Count count) {
    return recipe_.is_large ? addresses(count) : integers(count);
  }

 private:
  template <class Number>
  static WideArray take(const std::vector<Number>& all, MPI_Count& taken, MPI_Count count) {
    taken += count;
    return {all.begin() + (taken - count), all.begin() + taken};
  }

  const Recipe& recipe_;
  MPI_Count integers_ = 0;
  MPI_Count addresses_ = 0;
};

/// For a subarray or a distributed array of `old`.
Typemap array_from(const Recipe& recipe, const Typemap& old);

}  // namespace isomer::mpi

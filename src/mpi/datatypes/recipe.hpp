// How a derived datatype was made, as MPI_Type_get_contents tells it.
#pragma once

#include <mpi.h>

#include <type_traits>
#include <vector>

#include "mpi/calls/arguments.hpp"
#include "mpi/datatypes/datatype.hpp"

namespace isomer::mpi {

/// An array argument of either width.
using WideArray = std::vector<MPI_Count>;

template <class Number>
WideArray widened(const Number* first, MPI_Count count, const char* name) {
  const auto numbers = required_array(first, count, name);
  return {numbers.begin(), numbers.end()};
}

/// The arguments are added in the order of the constructor's parameters.
struct Recipe {
  template <class Count>
  static Recipe of(int combiner) {
    Recipe recipe;
    recipe.combiner = combiner;
    recipe.is_large = std::is_same_v<Count, MPI_Count>;
    return recipe;
  }

  /// For parameters that are int in both forms of the constructor.
  Recipe& add_integers(const WideArray& numbers);

  /// For those that are int or MPI_Aint, and MPI_Count in the _c form.
  Recipe& add_counts(const WideArray& numbers);
  Recipe& add_addresses(const WideArray& numbers);

  /// Checks the handle, and returns what it stands for.
  const Typemap& add_type(MPI_Datatype type);

  int combiner = MPI_COMBINER_NAMED;
  bool is_large = false;
  int nesting = 1;
  std::vector<int> integers;
  WideArray addresses;
  WideArray large_counts;
  std::vector<Ref<Datatype>> types;
};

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

}  // namespace isomer::mpi

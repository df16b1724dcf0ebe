// The constructors for parts of arrays of several dimensions.
#include <algorithm>
#include <utility>

#include "checks/leniency.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/datatypes/checked_arithmetic.hpp"
#include "mpi/datatypes/construction.hpp"
#include "mpi/datatypes/distribution.hpp"

namespace isomer::mpi {
namespace {

/// What is taken of one dimension of `size` elements: from `first` on, `length` of every `period`.
struct Selection {
  MPI_Count size;
  MPI_Count first;
  MPI_Count length;
  MPI_Count period;
};

Typemap select_along(const Typemap& old, const Selection& selection) {
  const auto [size, first, length, period] = selection;
  const MPI_Count extent = old.shape.extent;
  const MPI_Count whole_extent = checked_product(size, extent);  // bounds the products below
  TypemapBuilder builder;
  if (first < size) {
    const MPI_Count periods = (size - first) / period;
    const MPI_Count rest = (size - first) % period;
    if (periods > 0) {
      builder.add(strided_blocks(old, periods, length, period * extent), first * extent, 1);
    }
    builder.add(old, (size - rest) * extent, std::min(rest, length));
  }
  return resized(std::move(builder).finish(), 0, whole_extent);
}

Typemap select_from_array(Typemap map, std::vector<Selection> selections, int order) {
  if (order == MPI_ORDER_C) {
    std::ranges::reverse(selections);
  } else if (order != MPI_ORDER_FORTRAN) {
    fail(MPI_ERR_ARG, "order {} is neither MPI_ORDER_C nor MPI_ORDER_FORTRAN", order);
  }
  for (const Selection& selection : selections) map = select_along(map, selection);
  return map;
}

int checked_dimensions(int dimensions) {
  if (dimensions < 1) fail(MPI_ERR_DIMS, "ndims {} is not positive", dimensions);
  return dimensions;
}

/// With no dimensions, a subarray is one element.
int subarray_dimensions(int dimensions) {
  if (dimensions != 0) return checked_dimensions(dimensions);
  checks::tolerate("MPI_Type_create_subarray is given ndims 0");
  return 0;
}

MPI_Count positive_entry(const WideArray& numbers, std::size_t index, const char* name) {
  if (numbers[index] < 1) {
    fail(MPI_ERR_ARG, "{}[{}] is {}, which is not positive", name, index, numbers[index]);
  }
  return numbers[index];
}

struct Subarray {
  WideArray sizes;
  WideArray subsizes;
  WideArray starts;
  int order;
};

std::vector<Selection> selections_of(const Subarray& part) {
  std::vector<Selection> selections;
  for (std::size_t axis = 0; axis < part.sizes.size(); ++axis) {
    const MPI_Count size = positive_entry(part.sizes, axis, "array_of_sizes");
    const MPI_Count start = part.starts[axis];
    const MPI_Count length = part.subsizes[axis];
    if (start < 0 || length < 0 || length > size - start) {
      fail(MPI_ERR_ARG, "{} elements from index {} do not lie in dimension {}, which has {}",
           length, start, axis, size);
    }
    selections.push_back({size, start, length, size});
  }
  return selections;
}

void make_subarray(Recipe recipe, const Subarray& part, MPI_Datatype type, MPI_Datatype* made) {
  recipe.add_integers({std::ssize(part.sizes)}).add_counts(part.sizes).add_counts(part.subsizes);
  recipe.add_counts(part.starts).add_integers({part.order}).add_type(type);
  construct(std::move(recipe), made);
}

struct DistributedArray {
  int processes;
  int rank;
  WideArray sizes;
  WideArray distributions;
  WideArray arguments;
  WideArray grid;
  int order;
};

/// Every distribution is cyclic, with blocks of this length.
MPI_Count dealt_length(const DistributedArray& array, std::size_t axis) {
  const MPI_Count size = array.sizes[axis];
  const MPI_Count distribution = array.distributions[axis];
  if (distribution == MPI_DISTRIBUTE_NONE) return size;
  if (distribution != MPI_DISTRIBUTE_BLOCK && distribution != MPI_DISTRIBUTE_CYCLIC) {
    fail(MPI_ERR_ARG, "array_of_distribs[{}] is {}, which is no distribution", axis, distribution);
  }
  const MPI_Count least =
      distribution == MPI_DISTRIBUTE_BLOCK ? (size - 1) / array.grid[axis] + 1 : 1;
  if (array.arguments[axis] == MPI_DISTRIBUTE_DFLT_DARG) return least;
  const MPI_Count asked = array.arguments[axis] == block_of_19 ? 19 : array.arguments[axis];
  if (asked < least) {
    fail(MPI_ERR_ARG, "array_of_dargs[{}] is {}, but must be at least {}", axis, asked, least);
  }
  return asked;
}

std::vector<Selection> share_of_rank(const DistributedArray& array) {
  if (array.processes < 1) fail(MPI_ERR_ARG, "size {} is not positive", array.processes);
  if (array.rank < 0 || array.rank >= array.processes) {
    fail(MPI_ERR_RANK, "rank {} is not one of {} processes", array.rank, array.processes);
  }
  std::vector<Selection> selections(array.sizes.size());
  MPI_Count cells = 1;
  // The grid is in row-major order, whatever the order of the array.
  for (std::size_t axis = selections.size(); axis-- > 0;) {
    const MPI_Count size = positive_entry(array.sizes, axis, "array_of_gsizes");
    const MPI_Count width = positive_entry(array.grid, axis, "array_of_psizes");
    const MPI_Count length = dealt_length(array, axis);
    const MPI_Count period = checked_product(length, width);
    selections[axis] = {size, array.rank / cells % width * length, length, period};
    cells = checked_product(cells, width);
  }
  if (cells != array.processes) {
    fail(MPI_ERR_ARG, "array_of_psizes makes a grid of {} processes, but size is {}", cells,
         array.processes);
  }
  return selections;
}

void make_darray(Recipe recipe, const DistributedArray& array, MPI_Datatype type,
                 MPI_Datatype* made) {
  recipe.add_integers({array.processes, array.rank, std::ssize(array.sizes)});
  recipe.add_counts(array.sizes).add_integers(array.distributions).add_integers(array.arguments);
  recipe.add_integers(array.grid).add_integers({array.order}).add_type(type);
  construct(std::move(recipe), made);
}

}  // namespace

Typemap array_from(const Recipe& recipe, const Typemap& old) {
  RecipeReader reader(recipe);
  const auto integer = [&] { return static_cast<int>(reader.integers(1)[0]); };
  if (recipe.combiner == MPI_COMBINER_SUBARRAY) {
    const int axes = integer();
    const Subarray part{reader.counts(axes), reader.counts(axes), reader.counts(axes), integer()};
    return select_from_array(old, selections_of(part), part.order);
  }
  const int processes = integer();
  const int rank = integer();
  const int axes = integer();
  const DistributedArray array{processes,
                               rank,
                               reader.counts(axes),
                               reader.integers(axes),
                               reader.integers(axes),
                               reader.integers(axes),
                               integer()};
  return select_from_array(old, share_of_rank(array), array.order);
}

ISOMER_MPI_TWINS(Type_create_subarray,
                 (int dimensions, const Count* sizes, const Count* subsizes, const Count* starts,
                  int order, MPI_Datatype old, MPI_Datatype* made),
                 no_handle, {
                   make_subarray(Recipe::of<Count>(MPI_COMBINER_SUBARRAY),
                                 {widened(sizes, subarray_dimensions(dimensions), "array_of_sizes"),
                                  widened(subsizes, dimensions, "array_of_subsizes"),
                                  widened(starts, dimensions, "array_of_starts"), order},
                                 old, made);
                 })

ISOMER_MPI_TWINS(Type_create_darray,
                 (int size, int rank, int dimensions, const Count* sizes, const int* distributions,
                  const int* arguments, const int* grid, int order, MPI_Datatype old,
                  MPI_Datatype* made),
                 no_handle, {
                   make_darray(Recipe::of<Count>(MPI_COMBINER_DARRAY),
                               {size, rank,
                                widened(sizes, checked_dimensions(dimensions), "array_of_gsizes"),
                                widened(distributions, dimensions, "array_of_distribs"),
                                widened(arguments, dimensions, "array_of_dargs"),
                                widened(grid, dimensions, "array_of_psizes"), order},
                               old, made);
                 })

}  // namespace isomer::mpi

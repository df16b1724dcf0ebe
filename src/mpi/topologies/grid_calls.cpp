#include <algorithm>

#include "checks/leniency.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/communicators/creation.hpp"
#include "mpi/topologies/factors.hpp"
#include "mpi/topologies/grid.hpp"

namespace isomer::mpi {
namespace {

template <class Int>
std::span<Int> per_dimension(Int* first, int dimensions, const char* name) {
  if (dimensions < 0) fail(MPI_ERR_DIMS, "ndims {} is negative", dimensions);
  return required_array(first, dimensions, name);
}

int dimensions_of(const Grid& grid) noexcept { return static_cast<int>(grid.sizes().size()); }

MPI_Comm create_grid(Communicator& parent, std::span<const int> sizes,
                     std::span<const int> periods) {
  const int nodes = Grid::checked_node_count(sizes, parent.size());
  return create_with_topology(
      parent, nodes,
      parent.rank() < nodes ? std::make_shared<Grid>(sizes, periods, parent.rank()) : nullptr);
}

MPI_Comm create_subgrid(Communicator& parent, const Grid& grid, std::span<const int> kept) {
  const std::vector<int> own = grid.coordinates_of(parent.rank());
  std::vector<int> sizes;
  std::vector<int> periods;
  int subgrid = 0;  // the dropped coordinates number the subgrids, and the kept ones their ranks
  int rank = 0;
  for (std::size_t dimension = 0; dimension < kept.size(); ++dimension) {
    int& number = kept[dimension] == 0 ? subgrid : rank;
    number = number * grid.sizes()[dimension] + own[dimension];
    if (kept[dimension] == 0) continue;
    sizes.push_back(grid.sizes()[dimension]);
    periods.push_back(grid.periods()[dimension]);
  }
  return split_with_topology(parent, subgrid, std::make_shared<Grid>(sizes, periods, rank));
}

void fill_open_dimensions(int nodes, std::span<int> sizes) {
  if (nodes <= 0) fail(MPI_ERR_ARG, "nnodes {} is not positive", nodes);
  int rest = nodes;
  for (std::size_t dimension = 0; dimension < sizes.size(); ++dimension) {
    const int size = sizes[dimension];
    if (size < 0) fail(MPI_ERR_DIMS, "dims[{}] is {}, which is negative", dimension, size);
    if (size == 0) continue;
    if (rest % size != 0) {
      fail(MPI_ERR_DIMS, "with dims[{}] = {}, the given sizes do not divide {} nodes", dimension,
           size, nodes);
    }
    rest /= size;
  }
  const auto open = static_cast<std::size_t>(std::ranges::count(sizes, 0));
  if (open == 0 && rest != 1) {
    fail(MPI_ERR_DIMS, "the given sizes make {} nodes, not {}", nodes / rest, nodes);
  }
  const std::vector<int> factors = balanced_factors(rest, open);
  for (auto factor = factors.begin(); int& size : sizes) {
    if (size == 0) size = *factor++;
  }
}

}  // namespace

ISOMER_MPI_CALL(Dims_create, (int nodes, int ndims, int dims[]), no_handle,
                fill_open_dimensions(nodes, per_dimension(dims, ndims, "dims")))

ISOMER_MPI_CALL(Cart_create,
                (MPI_Comm comm, int ndims, const int dims[], const int periods[], int /*reorder*/,
                 MPI_Comm* created),
                comm, {
                  MPI_Comm& result = required(created, "comm_cart") = MPI_COMM_NULL;
                  result =
                      create_grid(intracommunicator_of(comm), per_dimension(dims, ndims, "dims"),
                                  per_dimension(periods, ndims, "periods"));
                })

ISOMER_MPI_CALL(Cart_sub, (MPI_Comm comm, const int kept[], MPI_Comm* created), comm, {
  const auto& grid = topology_as<Grid>(comm);
  MPI_Comm& result = required(created, "newcomm");
  result = create_subgrid(communicator_of(comm), grid,
                          per_dimension(kept, dimensions_of(grid), "remain_dims"));
})

ISOMER_MPI_CALL(Cart_map,
                (MPI_Comm comm, int ndims, const int dims[], const int* /*periods*/, int* rank),
                comm, {
                  const Communicator& parent = intracommunicator_of(comm);
                  const int nodes =
                      Grid::checked_node_count(per_dimension(dims, ndims, "dims"), parent.size());
                  required(rank, "newrank") = rank_among_first(parent, nodes);
                })

ISOMER_MPI_CALL(Cartdim_get, (MPI_Comm comm, int* ndims), comm,
                required(ndims, "ndims") = dimensions_of(topology_as<Grid>(comm)))

ISOMER_MPI_CALL(
    Cart_get, (MPI_Comm comm, int maxdims, int dims[], int periods[], int coords[]), comm, {
      const auto& grid = topology_as<Grid>(comm);
      if (checked_length(maxdims, "maxdims") < dimensions_of(grid)) {
        checks::tolerate("MPI_Cart_get is given maxdims {}, but the grid has {} dimensions",
                         maxdims, dimensions_of(grid));
      }
      write_list(grid.sizes(), dims, maxdims, "dims");
      write_list(grid.periods(), periods, maxdims, "periods");
      write_list(grid.coordinates_of(communicator_of(comm).rank()), coords, maxdims, "coords");
    })

ISOMER_MPI_CALL(Cart_coords, (MPI_Comm comm, int rank, int maxdims, int coords[]), comm, {
  const auto& grid = topology_as<Grid>(comm);
  checked_node(rank, communicator_of(comm).size(), "rank");
  if (maxdims < dimensions_of(grid)) {
    fail(MPI_ERR_ARG, "maxdims is {}, but the grid has {} dimensions", maxdims,
         dimensions_of(grid));
  }
  write_list(grid.coordinates_of(rank), coords, maxdims, "coords");
})

ISOMER_MPI_CALL(Cart_rank, (MPI_Comm comm, const int coords[], int* rank), comm, {
  const auto& grid = topology_as<Grid>(comm);
  required(rank, "rank") = grid.rank_at(per_dimension(coords, dimensions_of(grid), "coords"));
})

ISOMER_MPI_CALL(Cart_shift,
                (MPI_Comm comm, int direction, int steps, int* source, int* destination), comm, {
                  const auto& grid = topology_as<Grid>(comm);
                  if (direction < 0 || direction >= dimensions_of(grid)) {
                    fail(MPI_ERR_DIMS, "direction {} is out of range: the grid has {} dimensions",
                         direction, dimensions_of(grid));
                  }
                  const auto dimension = static_cast<std::size_t>(direction);
                  required(source, "rank_source") = grid.shifted(dimension, -long{steps});
                  required(destination, "rank_dest") = grid.shifted(dimension, steps);
                })

}  // namespace isomer::mpi

// Diffusion on a periodic 4D lattice, with the traffic of a lattice QCD solver: every step
// exchanges 8 faces and sums the field's squares over all ranks. Each rank holds a 4D cube.
#include <math.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

/// Face `2 * axis` looks down that axis, and the next one up.
enum { axes = 4, faces = 2 * axes, most_steps = 80 };

/// What a site takes from each neighbour in a step.
static const double rate = 0.05;

static MPI_Comm grid;
static int grid_shape[axes], grid_place[axes], neighbours[faces];

/// The faces that a step sends, and those that it receives.
static double *outgoing, *incoming;

static int side(void) { return bench_is_small ? 4 : 16; }
static int face_sites(void) { return side() * side() * side(); }
static size_t halo_bytes(void) { return faces * (size_t)face_sites() * sizeof(double); }

/// A field has a layer of halo all round, so its own sites run from 1 to `side()`.
static int stride(int axis) {
  int sites = 1;
  while (axis-- > 0) sites *= side() + 2;
  return sites;
}

static double* new_array(size_t bytes) {
  double* array = malloc(bytes);
  bench_require(array != NULL, "memory for the lattice");
  return memset(array, 0, bytes);
}

/// Copies between a packed face and the sites whose coordinate along `axis` is `layer`.
static inline void copy_layer(double* field, int axis, int layer, double* packed, int is_packing) {
  const int n = side(), inner = stride(axis < 1 ? 1 : 0), middle = stride(axis < 2 ? 2 : 1),
            outer = stride(axis < 3 ? 3 : 2);
  field += layer * stride(axis);
  for (int i = 1; i <= n; ++i) {
    for (int j = 1; j <= n; ++j) {
      for (int k = 1; k <= n; ++k, ++packed) {
        double* site = &field[i * outer + j * middle + k * inner];
        *(is_packing ? packed : site) = *(is_packing ? site : packed);
      }
    }
  }
}

/// Returns the sum of the new field's squares.
static double diffuse(const double* restrict field, double* restrict next) {
  const int n = side(), dy = stride(1), dz = stride(2), dt = stride(3);
  double squares = 0;
  for (int t = dt; t <= n * dt; t += dt) {
    for (int z = t + dz; z <= t + n * dz; z += dz) {
      for (int y = z + dy; y <= z + n * dy; y += dy) {
        for (int i = y + 1; i <= y + n; ++i) {
          const double around = field[i - 1] + field[i + 1] + field[i - dy] + field[i + dy] +
                                field[i - dz] + field[i + dz] + field[i - dt] + field[i + dt];
          next[i] = (1 - faces * rate) * field[i] + rate * around;
          squares += next[i] * next[i];
        }
      }
    }
  }
  return squares;
}

// The field is a plane wave, which diffusion leaves in shape and shrinks by a known factor.

/// One period across the whole lattice, so that no two ranks hold the same values.
static double wave_number(int axis) { return 2 * acos(-1) / (grid_shape[axis] * side()); }

static double decay_per_step(void) {
  double factor = 1;
  for (int axis = 0; axis < axes; ++axis) factor -= 2 * rate * (1 - cos(wave_number(axis)));
  return factor;
}

/// The wave at this rank's site of that number, and the site's index in a field.
static double wave_at(int site, int* index) {
  double phase = 1;
  *index = 0;
  for (int axis = 0; axis < axes; ++axis, site /= side()) {
    phase += wave_number(axis) * (grid_place[axis] * side() + site % side());
    *index += (1 + site % side()) * stride(axis);
  }
  return cos(phase);
}

/// Collective. Sends `outgoing`, sums `squares` over the ranks, and returns the faces that came.
typedef double* Exchange(int step, double* squares);

static void run_steps(Exchange* exchange) {
  const int steps = bench_is_small ? 6 : most_steps, sites = side() * face_sites();
  double* field = new_array((size_t)stride(axes) * sizeof *field);
  double* next = new_array((size_t)stride(axes) * sizeof *next);
  outgoing = new_array(halo_bytes());
  double squares[most_steps + 1] = {0};
  for (int site = 0, index = 0; site < sites; ++site) {
    const double value = wave_at(site, &index);
    field[index] = value;
    squares[0] += value * value;
  }

  bench_start_clock();
  for (int step = 0; step < steps; ++step) {
    for (int face = 0; face < faces; ++face) {
      copy_layer(field, face / 2, face % 2 ? side() : 1, outgoing + face * face_sites(), 1);
    }
    double* halo = exchange(step, &squares[step]);
    for (int face = 0; face < faces; ++face) {
      copy_layer(field, face / 2, face % 2 ? side() + 1 : 0, halo + face * face_sites(), 0);
    }
    squares[step + 1] = diffuse(field, next);
    double* old = field;
    field = next;
    next = old;
  }
  bench_stop_clock();

  for (int step = 0; step < steps; ++step) {
    const double expected = pow(decay_per_step(), 2 * step) * sites * bench_ranks / 2;
    bench_require(fabs(squares[step] / expected - 1) < 1e-9, "the wave's sum of squares");
  }
  const double amplitude = pow(decay_per_step(), steps);
  for (int site = 0, index = 0; site < sites; ++site) {
    const double expected = wave_at(site, &index);
    bench_require(fabs(field[index] / amplitude - expected) < 1e-9, "the wave at every site");
  }
  free(outgoing);
  free(next);
  free(field);
}

static double* send_faces(int step, double* squares) {
  (void)step;
  const int count = face_sites();
  MPI_Request requests[2 * faces];
  MPI_Status statuses[2 * faces];
  for (int face = 0; face < faces; ++face) {
    MPI_Irecv(incoming + face * count, count, MPI_DOUBLE, neighbours[face], face, grid,
              &requests[face]);
  }
  for (int face = 0; face < faces; ++face) {
    MPI_Isend(outgoing + face * count, count, MPI_DOUBLE, neighbours[face], face ^ 1, grid,
              &requests[faces + face]);
  }
  MPI_Waitall(2 * faces, requests, statuses);
  MPI_Allreduce(MPI_IN_PLACE, squares, 1, MPI_DOUBLE, MPI_SUM, grid);
  return incoming;
}

static void send_receive(void) {
  incoming = new_array(halo_bytes());
  run_steps(send_faces);
  free(incoming);
}

static MPI_Win window;

/// The sum cannot end before every rank has flushed, so it also says that the faces have come.
/// Steps alternate between two halos, since a neighbour may be one step ahead.
static double* put_faces(int step, double* squares) {
  const int count = face_sites(), halo = (step % 2) * faces * count;
  for (int face = 0; face < faces; ++face) {
    MPI_Put(outgoing + face * count, count, MPI_DOUBLE, neighbours[face], halo + (face ^ 1) * count,
            count, MPI_DOUBLE, window);
  }
  MPI_Win_flush_all(window);
  MPI_Allreduce(MPI_IN_PLACE, squares, 1, MPI_DOUBLE, MPI_SUM, grid);
  MPI_Win_sync(window);
  return incoming + halo;
}

static void rma(void) {
  MPI_Win_allocate(2 * (MPI_Aint)halo_bytes(), sizeof *incoming, MPI_INFO_NULL, grid,
                   (void*)&incoming, &window);
  MPI_Win_lock_all(MPI_MODE_NOCHECK, window);
  memset(incoming, 0, 2 * halo_bytes());
  MPI_Win_sync(window);
  run_steps(put_faces);
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
}

int main(int argc, char** argv) {
  static const BenchStyle styles[] = {{"send_receive", send_receive}, {"rma", rma}};
  static const int is_periodic[axes] = {1, 1, 1, 1};
  bench_start(&argc, &argv, 1);
  MPI_Dims_create(bench_ranks, axes, grid_shape);
  MPI_Cart_create(MPI_COMM_WORLD, axes, grid_shape, is_periodic, 0, &grid);
  MPI_Cart_coords(grid, bench_rank, axes, grid_place);
  for (int axis = 0; axis < axes; ++axis) {
    MPI_Cart_shift(grid, axis, 1, &neighbours[2 * axis], &neighbours[2 * axis + 1]);
  }
  bench_compare(argc, argv, "lattice", styles, sizeof styles / sizeof *styles);
  MPI_Comm_free(&grid);
  MPI_Finalize();
  return 0;
}

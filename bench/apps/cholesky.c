// A left-looking Cholesky factorisation, A = L L', in tiles of 8 KiB. Columns of tiles are dealt
// to the ranks in turn. A finished tile goes at once to every rank that will need it, and a rank
// waits for a tile only when it comes to use it.
#include <math.h>
#include <mpi.h>
#include <stdlib.h>

#include "handover.h"
#include "harness.h"

// Fortran passes the length of each string after the other arguments.
// NOLINTBEGIN(readability-identifier-naming)
void dpotrf_(const char* triangle, const int* n, double* a, const int* lda, int* info, size_t);
void dtrsm_(const char* side, const char* triangle, const char* transpose, const char* diagonal,
            const int* m, const int* n, const double* alpha, const double* a, const int* lda,
            double* b, const int* ldb, size_t, size_t, size_t, size_t);
void dsyrk_(const char* triangle, const char* transpose, const int* n, const int* k,
            const double* alpha, const double* a, const int* lda, const double* beta, double* c,
            const int* ldc, size_t, size_t);
void dgemm_(const char* transpose_a, const char* transpose_b, const int* m, const int* n,
            const int* k, const double* alpha, const double* a, const int* lda, const double* b,
            const int* ldb, const double* beta, double* c, const int* ldc, size_t, size_t);
// NOLINTEND(readability-identifier-naming)

static const int edge = 32;  // of a tile
static const double one = 1, minus_one = -1;

static int tiles;  // along an edge of the matrix

static int owner_of(int column) { return column % bench_ranks; }

/// Each tile of the lower triangle has a slot, where its owner also computes it.
static int slot_of(int row, int column) { return row * (row + 1) / 2 + column; }
static double* tile_at(int row, int column) { return handover_slot(slot_of(row, column)); }

/// Element (i, j) of the matrix, in a column that this rank owns.
static double* element_at(int i, int j) {
  return tile_at(i / edge, j / edge) + j % edge * edge + i % edge;
}

/// A convex, falling function of the distance from the diagonal makes a positive definite matrix.
static double original(int i, int j) { return i == j ? 2 + i % 7 : 1.0 / (1 + abs(i - j)); }

/// The columns that use a tile are those to its right, as far as the diagonal.
static int is_needed_by(int rank, int row, int column) {
  const int distance = (rank - owner_of(column) + bench_ranks) % bench_ranks;
  return distance != 0 && column + distance <= row;
}

static const double* finished_tile(int row, int column) {
  if (owner_of(column) == bench_rank) return tile_at(row, column);
  return handover_take(owner_of(column), slot_of(row, column));
}

static void update_column(int column, int earlier) {
  const double* top = finished_tile(column, earlier);
  dsyrk_("L", "N", &edge, &edge, &minus_one, top, &edge, &one, tile_at(column, column), &edge, 1,
         1);
  for (int row = column + 1; row < tiles; ++row) {
    dgemm_("N", "T", &edge, &edge, &edge, &minus_one, finished_tile(row, earlier), &edge, top,
           &edge, &one, tile_at(row, column), &edge, 1, 1);
  }
}

static void finish_column(int column) {
  double* diagonal = tile_at(column, column);
  int info = 0;
  dpotrf_("L", &edge, diagonal, &edge, &info, 1);
  bench_require(info == 0, "a positive definite tile on the diagonal");
  for (int row = column + 1; row < tiles; ++row) {
    dtrsm_("R", "L", "T", "N", &edge, &edge, &one, diagonal, &edge, tile_at(row, column), &edge, 1,
           1, 1, 1);
    for (int later = column + 1; later < column + bench_ranks; ++later) {
      const int rank = owner_of(later);
      if (is_needed_by(rank, row, column)) handover_share(rank, slot_of(row, column));
    }
  }
}

static void factorise(void) {
  for (int column = 0; column < tiles; ++column) {
    for (int row = column + 1; row < tiles; ++row) {
      if (!is_needed_by(bench_rank, row, column)) continue;
      handover_expect(owner_of(column), slot_of(row, column));
    }
  }
  for (int column = bench_rank; column < tiles; column += bench_ranks) {
    for (int earlier = 0; earlier < column; ++earlier) update_column(column, earlier);
    finish_column(column);
  }
}

static double probe(int i) { return 1 + i * 37 % 101 / 101.0; }

/// L L' x - A x must vanish for the vector x of `probe`. Each rank adds its own columns' share.
static void check(int order) {
  double* residual = calloc((size_t)order, sizeof *residual);
  bench_require(residual != NULL, "memory for the residual");
  for (int j = 0; j < order; ++j) {
    if (owner_of(j / edge) != bench_rank) continue;
    double product = 0;
    for (int i = j; i < order; ++i) product += *element_at(i, j) * probe(i);
    for (int i = j; i < order; ++i) residual[i] += *element_at(i, j) * product;
    for (int i = 0; i < order; ++i) residual[i] -= original(i, j) * probe(j);
  }
  MPI_Allreduce(MPI_IN_PLACE, residual, order, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  for (int i = 0; i < order; ++i) bench_require(fabs(residual[i]) < 1e-10, "L L' x to equal A x");
  free(residual);
}

static void trial(void) {
  tiles = bench_is_small ? 5 : 26;
  const int order = tiles * edge;
  handover_open(slot_of(tiles, 0), edge * edge);
  for (int j = 0; j < order; ++j) {
    if (owner_of(j / edge) != bench_rank) continue;
    for (int i = j; i < order; ++i) *element_at(i, j) = original(i, j);
  }

  bench_start_clock();
  factorise();
  bench_stop_clock();

  check(order);
  handover_close();
}

int main(int argc, char** argv) { return handover_main(argc, argv, "cholesky", trial); }

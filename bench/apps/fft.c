// A 3D Fourier transform of a complex cube. A rank starts with a slab of z and ends with a slab of
// y. It transforms its planes one by one, and the rows of each travel while it transforms the next.
#include <complex.h>  // first, so that fftw_complex is C's own type
#include <fftw3.h>
#include <math.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

enum { longest_side = 128 };

/// This rank's share of the cube, as it is from stage to stage.
static fftw_complex* planes;  // [own z][y][x]
static fftw_complex* rows;    // [z][own y][x], which the other ranks fill
static fftw_complex* result;  // [own y][z][x]

static int side(void) { return bench_is_small ? 16 : longest_side; }
static int area(void) { return side() * side(); }

/// Slabs differ by at most one plane, and are empty if there are too many ranks.
static int slab_start(int rank) { return rank * side() / bench_ranks; }
static int slab_depth(int rank) { return slab_start(rank + 1) - slab_start(rank); }
static size_t slab_bytes(void) {
  return (size_t)slab_depth(bench_rank) * (size_t)area() * sizeof(fftw_complex);
}

static fftw_complex* new_slab(void) {
  fftw_complex* slab = fftw_malloc(slab_bytes() + 1);  // never null for being empty
  bench_require(slab != NULL, "memory for a slab");
  return memset(slab, 0, slab_bytes());
}

/// The input is a product of geometric series, one along each axis. So its transform is the
/// product of theirs, which have a closed form and no zeros.
typedef struct {
  fftw_complex terms[longest_side], transform[longest_side];
} Series;

static Series series_of(fftw_complex ratio) {
  Series series;
  for (int k = 0; k < side(); ++k) {
    const fftw_complex root = cexp(-2 * I * acos(-1) * k / side());
    series.terms[k] = cpow(ratio, k);
    series.transform[k] = (1 - cpow(ratio, side())) / (1 - ratio * root);
  }
  return series;
}

/// Starts moving `count` values of one plane to `rank`, for `offset` in its `rows`.
typedef void Send(const fftw_complex* values, int count, int rank, int offset);

static void transform(fftw_plan along_xy, fftw_plan along_z, Send* send, void (*finish)(void)) {
  const int n = side(), depth = slab_depth(bench_rank);
  for (int own_z = 0; own_z < depth; ++own_z) {
    fftw_complex* plane = planes + own_z * area();
    fftw_execute_dft(along_xy, plane, plane);
    for (int turn = 1; turn <= bench_ranks; ++turn) {
      const int rank = (bench_rank + turn) % bench_ranks, count = slab_depth(rank) * n;
      const int offset = (slab_start(bench_rank) + own_z) * count;
      if (count > 0) send(plane + slab_start(rank) * n, count, rank, offset);
    }
  }
  finish();
  for (int own_y = 0; own_y < depth; ++own_y) {
    fftw_complex* plane = result + own_y * area();
    for (int z = 0; z < n; ++z) {
      memcpy(plane + z * n, rows + (z * depth + own_y) * n, (size_t)n * sizeof *plane);
    }
    fftw_execute_dft(along_z, plane, plane);
  }
}

/// `finish` is collective, and returns when `rows` is whole.
static void transform_and_check(void (*begin)(void), Send* send, void (*finish)(void)) {
  const int n = side(), first = slab_start(bench_rank), depth = slab_depth(bench_rank);
  const Series in_x = series_of(0.9 + 0.4 * I), in_y = series_of(0.2 - 0.96 * I),
               in_z = series_of(-0.7 + 0.7 * I);
  planes = new_slab();
  result = new_slab();
  // Estimated plans are the same in every run, which measured ones are not.
  fftw_plan along_xy = fftw_plan_dft_2d(n, n, planes, planes, FFTW_FORWARD, FFTW_ESTIMATE);
  fftw_plan along_z = fftw_plan_many_dft(1, &n, n, result, NULL, n, 1, result, NULL, n, 1,
                                         FFTW_FORWARD, FFTW_ESTIMATE);
  for (int row = 0; row < depth * n; ++row) {
    const fftw_complex factor = in_z.terms[first + row / n] * in_y.terms[row % n];
    for (int x = 0; x < n; ++x) planes[row * n + x] = factor * in_x.terms[x];
  }

  bench_start_clock();
  begin();
  transform(along_xy, along_z, send, finish);
  bench_stop_clock();

  int wrong = 0;
  for (int row = 0; row < depth * n; ++row) {
    const fftw_complex factor = in_y.transform[first + row / n] * in_z.transform[row % n];
    for (int x = 0; x < n; ++x) {
      const fftw_complex error = result[row * n + x] - factor * in_x.transform[x];
      wrong += !(fabs(creal(error)) + fabs(cimag(error)) < 1e-6);
    }
  }
  bench_require(wrong == 0, "the transform of three geometric series");
  fftw_destroy_plan(along_z);
  fftw_destroy_plan(along_xy);
  fftw_free(result);
  fftw_free(planes);
}

// One message for each plane and rank. Those of one sender match in the order of its planes.

static MPI_Request* requests;
static int started, completed;

static void post_receives(void) {
  const int count = slab_depth(bench_rank) * side();
  started = completed = 0;
  for (int rank = 0; rank < bench_ranks && count > 0; ++rank) {
    for (int z = slab_start(rank); z < slab_start(rank + 1); ++z) {
      MPI_Irecv(rows + z * count, count, MPI_C_DOUBLE_COMPLEX, rank, 0, MPI_COMM_WORLD,
                &requests[started++]);
    }
  }
}

static void send_rows(const fftw_complex* values, int count, int rank, int offset) {
  (void)offset;
  MPI_Isend(values, count, MPI_C_DOUBLE_COMPLEX, rank, 0, MPI_COMM_WORLD, &requests[started++]);
  // Many libraries move messages only inside a call that finds something still to wait for.
  for (int is_done = 1; is_done && completed < started; completed += is_done) {
    MPI_Test(&requests[completed], &is_done, MPI_STATUS_IGNORE);
  }
}

static void wait_for_rows(void) {
  for (; completed < started; ++completed) MPI_Wait(&requests[completed], MPI_STATUS_IGNORE);
}

static void nonblocking_sends(void) {
  const int most = side() + slab_depth(bench_rank) * bench_ranks;
  requests = calloc((size_t)most, sizeof(MPI_Request));
  bench_require(requests != NULL, "memory for the requests");
  rows = new_slab();
  transform_and_check(post_receives, send_rows, wait_for_rows);
  fftw_free(rows);
  free(requests);
}

// One put for each plane and rank, all in one epoch.

static MPI_Win window;

static void open_epoch(void) { MPI_Win_fence(MPI_MODE_NOPRECEDE, window); }
static void close_epoch(void) { MPI_Win_fence(MPI_MODE_NOSUCCEED, window); }

static void put_rows(const fftw_complex* values, int count, int rank, int offset) {
  MPI_Put(values, count, MPI_C_DOUBLE_COMPLEX, rank, offset, count, MPI_C_DOUBLE_COMPLEX, window);
}

static void rma(void) {
  MPI_Win_allocate((MPI_Aint)slab_bytes(), sizeof *rows, MPI_INFO_NULL, MPI_COMM_WORLD,
                   (void*)&rows, &window);
  if (slab_bytes() > 0) memset(rows, 0, slab_bytes());
  transform_and_check(open_epoch, put_rows, close_epoch);
  MPI_Win_free(&window);
}

int main(int argc, char** argv) {
  static const BenchStyle styles[] = {{"nonblocking_sends", nonblocking_sends}, {"rma", rma}};
  bench_start(&argc, &argv, 1);
  bench_compare(argc, argv, "fft", styles, sizeof styles / sizeof *styles);
  fftw_cleanup();
  MPI_Finalize();
  return 0;
}

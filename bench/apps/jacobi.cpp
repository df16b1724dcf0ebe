// Jacobi's method for Laplace's equation on a square, with a band of rows on each rank. Every step
// hands the bands' edge rows to the neighbours and finds the greatest change anywhere.
#include <mpi.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

#include "harness.h"

#if __has_include(<isomer/directory.hpp>)
#include <isomer/directory.hpp>
#define HAS_DIRECTORY
#endif

namespace {

constexpr int steps = 12;

int side = 0;       // of the grid, without the boundary, which is zero
int first_row = 0;  // of this rank's band
int rows = 0;
int above = MPI_PROC_NULL;
int below = MPI_PROC_NULL;

int first_row_of(int rank) {
  return rank * (side / bench_ranks) + std::min(rank, side % bench_ranks);
}

std::size_t cells_in(int row_count) { return static_cast<std::size_t>(row_count) * side; }

/// The grid starts as a product of two sine waves, which each step shrinks by a known factor.
double wave(int index) { return std::sin(7 * M_PI * (index + 1) / (side + 1)); }
double shrinking() { return std::cos(7 * M_PI / (side + 1)); }

template <class Visit>
void with_start_values(Visit visit) {
  std::vector<double> along(side);
  for (int column = 0; column < side; ++column) along[column] = wave(column);
  for (int row = 0; row < rows; ++row) {
    const double across = wave(first_row + row);
    for (int column = 0; column < side; ++column) {
      visit(cells_in(row) + column, across * along[column]);
    }
  }
}

void fill(double* band) {
  with_start_values([&](std::size_t cell, double value) { band[cell] = value; });
}

void check(const double* band) {
  const double factor = std::pow(shrinking(), steps);
  bool is_right = true;
  with_start_values([&](std::size_t cell, double value) {
    is_right &= std::abs(band[cell] - factor * value) < 1e-12;
  });
  bench_require(is_right, "the wave to shrink by its known factor");
}

/// Returns the greatest change. One copy of the code serves every style.
[[gnu::noinline]] double relax(double* next, const double* band, const double* row_above,
                               const double* row_below) {
  double change = 0;
  for (int row = 0; row < rows; ++row) {
    const double* const here = band + cells_in(row);
    const double* const up = row == 0 ? row_above : here - side;
    const double* const down = row == rows - 1 ? row_below : here + side;
    double* const out = next + cells_in(row);
    const auto set = [&](int column, double sides) {
      out[column] = 0.25 * (up[column] + down[column] + sides);
      change = std::max(change, std::abs(out[column] - here[column]));
    };
    set(0, here[1]);
    for (int column = 1; column < side - 1; ++column)
      set(column, here[column - 1] + here[column + 1]);
    set(side - 1, here[side - 2]);
  }
  return change;
}

void agree_on(double change) {
  MPI_Allreduce(MPI_IN_PLACE, &change, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  bench_require(change <= 1 - shrinking() + 1e-12, "no change beyond the wave's shrinking");
}

/// For the styles with private bands. `exchange(top, bottom)` brings the neighbours' edge rows into
/// `halos`: the row above, and then the row below. The step's reduction keeps a fast neighbour from
/// overwriting them too soon.
template <class Exchange>
void solve_with_halos(const double* halos, Exchange exchange) {
  std::vector<double> band(cells_in(rows));
  std::vector<double> next(cells_in(rows));
  fill(band.data());
  bench_start_clock();
  for (int step = 0; step < steps; ++step) {
    exchange(band.data(), band.data() + cells_in(rows - 1));
    agree_on(relax(next.data(), band.data(), halos, halos + side));
    band.swap(next);
  }
  bench_stop_clock();
  check(band.data());
}

void by_send_and_receive() {
  std::vector<double> halos(cells_in(2));
  solve_with_halos(halos.data(), [&](const double* top, const double* bottom) {
    std::array<MPI_Request, 4> requests{};
    MPI_Irecv(halos.data(), side, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(halos.data() + side, side, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(top, side, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(bottom, side, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[3]);
    MPI_Waitall(4, requests.data(), MPI_STATUSES_IGNORE);
  });
}

struct HaloWindow {
  HaloWindow() {
    MPI_Win_allocate(static_cast<MPI_Aint>(cells_in(2) * sizeof(double)), sizeof(double),
                     MPI_INFO_NULL, MPI_COMM_WORLD, &halos, &win);
    std::fill_n(halos, cells_in(2), 0.0);
  }
  ~HaloWindow() { MPI_Win_free(&win); }

  double* halos = nullptr;
  MPI_Win win = MPI_WIN_NULL;
};

void by_fence() {
  const HaloWindow window;
  solve_with_halos(window.halos, [&](const double* top, const double* bottom) {
    MPI_Win_fence(MPI_MODE_NOPRECEDE, window.win);
    MPI_Put(top, side, MPI_DOUBLE, above, side, side, MPI_DOUBLE, window.win);
    MPI_Put(bottom, side, MPI_DOUBLE, below, 0, side, MPI_DOUBLE, window.win);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window.win);
  });
}

#ifdef MPIX_NOTIFIED_ACCESS
void by_notified_access() {
  const HaloWindow window;
  MPI_Request both = MPI_REQUEST_NULL;
  const int neighbours = (above != MPI_PROC_NULL ? 1 : 0) + (below != MPI_PROC_NULL ? 1 : 0);
  MPIX_Notify_init(window.win, MPI_ANY_SOURCE, 0, neighbours, &both);
  MPI_Win_lock_all(MPI_MODE_NOCHECK, window.win);
  solve_with_halos(window.halos, [&](const double* top, const double* bottom) {
    MPIX_Put_notify(top, side, MPI_DOUBLE, above, side, side, MPI_DOUBLE, window.win, 0);
    MPIX_Put_notify(bottom, side, MPI_DOUBLE, below, 0, side, MPI_DOUBLE, window.win, 0);
    MPI_Start(&both);
    MPI_Wait(&both, MPI_STATUS_IGNORE);
  });
  MPI_Win_unlock_all(window.win);
  MPI_Request_free(&both);
}
#endif

#ifdef HAS_DIRECTORY
/// Both grids are global arrays whose pieces are rows. No rank names another.
void by_directory() {
  using namespace isomer::directory;
  const std::size_t row_bytes = cells_in(1) * sizeof(double);
  Directory directory(MPI_COMM_WORLD, 4 * row_bytes);
  const Allocation even = directory.allocate(side * row_bytes, Kind::even(row_bytes));
  const Allocation odd = directory.allocate(side * row_bytes, Kind::even(row_bytes));
  Pointer<double> band = even.pointer<double>() + static_cast<std::ptrdiff_t>(cells_in(first_row));
  Pointer<double> next = odd.pointer<double>() + static_cast<std::ptrdiff_t>(cells_in(first_row));
  const std::size_t count = cells_in(rows);
  const std::vector<double> boundary(side);
  const bool has_above = first_row != 0;
  const bool has_below = first_row + rows != side;

  fill(directory.acquire<double>(band, count).data());
  bench_start_clock();
  for (int step = 0; step < steps; ++step) {
    Access<const double> row_above;
    Access<const double> row_below;
    if (has_above) row_above = directory.request<const double>(band - side, side);
    if (has_below) {
      row_below = directory.request<const double>(band + static_cast<std::ptrdiff_t>(count), side);
    }
    const double change = relax(directory.acquire<double>(next, count).data(),
                                directory.acquire<const double>(band, count).data(),
                                has_above ? row_above.data() : boundary.data(),
                                has_below ? row_below.data() : boundary.data());
    row_above.release();
    row_below.release();
    agree_on(change);
    std::swap(band, next);
  }
  bench_stop_clock();
  check(directory.acquire<const double>(band, count).data());
}
#endif

template <void Solve()>
void trial() {
  side = bench_is_small != 0 ? std::max(64, bench_ranks) : 2048;
  first_row = first_row_of(bench_rank);
  rows = first_row_of(bench_rank + 1) - first_row;
  if (bench_rank != 0) above = bench_rank - 1;
  if (bench_rank != bench_ranks - 1) below = bench_rank + 1;
  Solve();
}

}  // namespace

int main(int argc, char** argv) {
  bench_start(&argc, &argv, 1);
  const std::vector<BenchStyle> styles{
      {"send_receive", trial<by_send_and_receive>},
      {"fence", trial<by_fence>},
#ifdef MPIX_NOTIFIED_ACCESS
      {"notified_access", trial<by_notified_access>},
#endif
#ifdef HAS_DIRECTORY
      {"directory", trial<by_directory>},
#endif
  };
  bench_compare(argc, argv, "jacobi", styles.data(), static_cast<int>(styles.size()));
  MPI_Finalize();
  return 0;
}

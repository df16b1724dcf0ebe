// What each operation costs between two hosts: its time, and the packets that a card counts for it.
//
//     oshrun --host a,b -n 2 build/bench/network [--count-only]
//
// Times are nanoseconds for one operation. Counts come from rank 0's cards, so keep other traffic
// off those meanwhile.
#include <glob.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>

#include "harness.h"

enum { longest = 1 << 20, warming_steps = 12, counted_steps = 20 };

static char *own, *exposed;
static MPI_Win win;
static MPI_Datatype every_other_line;

static void ping_pong(long steps, int count, MPI_Datatype type) {
  for (long step = 0; step < 2 * steps; ++step) {
    if (bench_rank == step % 2) {
      MPI_Send(own, count, type, 1 - bench_rank, 0, MPI_COMM_WORLD);
    } else {
      MPI_Recv(own, count, type, 1 - bench_rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
  }
}

static void message(long steps, size_t size) { ping_pong(steps, (int)size, MPI_BYTE); }

static void strided_message(long steps, size_t size) {
  ping_pong(steps, (int)(size / longest), every_other_line);
}

static void broadcast(long steps, size_t size) {
  for (long step = 0; step < steps; ++step) MPI_Bcast(own, (int)size, MPI_BYTE, 0, MPI_COMM_WORLD);
}

static void put(long steps, size_t size) {
  for (long step = 0; bench_rank == 0 && step < steps; ++step) {
    MPI_Put(own, (int)size, MPI_BYTE, 1, 0, (int)size, MPI_BYTE, win);
    MPI_Win_flush(1, win);
  }
}

static void get(long steps, size_t size) {
  for (long step = 0; bench_rank == 0 && step < steps; ++step) {
    MPI_Get(own, (int)size, MPI_BYTE, 1, 0, (int)size, MPI_BYTE, win);
    MPI_Win_flush(1, win);
  }
}

static void accumulate(long steps, size_t size) {
  const int count = (int)(size / sizeof(long));
  for (long step = 0; bench_rank == 0 && step < steps; ++step) {
    MPI_Accumulate(own, count, MPI_LONG, 1, 0, count, MPI_LONG, MPI_SUM, win);
    MPI_Win_flush(1, win);
  }
}

static void fetch_and_op(long steps, size_t size) {
  for (long step = 0; bench_rank == 0 && step < steps; ++step) {
    MPI_Fetch_and_op(own, own + size, MPI_LONG, 1, 0, MPI_SUM, win);
    MPI_Win_flush(1, win);
  }
}

static const struct {
  const char* name;
  BenchPattern* pattern;
  size_t size;
  int operations;  // in a step
} rows[] = {
    {"message", message, 8, 2},
    {"message", message, 16 << 10, 2},
    {"message", message, longest, 2},
    {"strided_message", strided_message, longest, 2},
    {"broadcast", broadcast, longest, 1},
    {"put_flush", put, 8, 1},
    {"put_flush", put, longest, 1},
    {"get_flush", get, 8, 1},
    {"get_flush", get, longest, 1},
    {"accumulate_flush", accumulate, 8, 1},
    {"fetch_and_op_flush", fetch_and_op, 8, 1},
};
enum { row_count = sizeof rows / sizeof *rows };

/// Over all ports. Negative if none has that counter.
static double sum_of_counters(const char* name) {
  char pattern[128];
  snprintf(pattern, sizeof pattern, "/sys/class/infiniband/*/ports/*/%s", name);
  glob_t found;
  if (glob(pattern, 0, NULL, &found) != 0) return -1;
  double sum = 0;
  for (size_t index = 0; index < found.gl_pathc; ++index) {
    char text[32] = "";
    FILE* const file = fopen(found.gl_pathv[index], "r");
    if (file == NULL) continue;
    if (fgets(text, sizeof text, file) != NULL) sum += strtod(text, NULL);
    fclose(file);
  }
  globfree(&found);
  return sum;
}

typedef struct {
  double packets;   // sent, acknowledgements among them
  double receives;  // those that the processor has to handle; only Soft-RoCE counts them
} Counts;

static Counts count_after(BenchPattern* pattern, long steps, size_t size) {
  pattern(steps, size);
  MPI_Barrier(MPI_COMM_WORLD);
  // For late acknowledgements, and since cards update their counters lazily.
  thrd_sleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
  Counts now = {sum_of_counters("hw_counters/sent_pkts"),
                sum_of_counters("hw_counters/rdma_recvs")};
  if (now.packets < 0) now.packets = sum_of_counters("counters/port_xmit_packets");
  MPI_Barrier(MPI_COMM_WORLD);
  return now;
}

/// A run of no steps gives the barriers' own share.
static void print_counts(int row) {
  const Counts warm = count_after(rows[row].pattern, warming_steps, rows[row].size);
  const Counts idle = count_after(rows[row].pattern, 0, rows[row].size);
  const Counts busy = count_after(rows[row].pattern, counted_steps, rows[row].size);
  const double operations = counted_steps * rows[row].operations;
  if (bench_rank != 0) return;
  printf("%-36s %9zu %12.1f", rows[row].name, rows[row].size,
         (busy.packets - 2 * idle.packets + warm.packets) / operations);
  if (busy.receives >= 0)
    printf(" %12.1f", (busy.receives - 2 * idle.receives + warm.receives) / operations);
  putchar('\n');
}

int main(int argc, char** argv) {
  bench_start(&argc, &argv, 2);
  const int counts_only = argc == 2 && strcmp(argv[1], "--count-only") == 0;
  bench_require(bench_ranks == 2, "exactly two ranks");
  bench_require(argc == 1 || counts_only, "no argument but --count-only");
  own = calloc(2, longest);
  exposed = calloc(1, longest);
  MPI_Type_vector(longest / 64, 64, 128, MPI_BYTE, &every_other_line);
  MPI_Type_commit(&every_other_line);
  MPI_Win_create(exposed, longest, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_lock_all(0, win);

  for (int row = 0; !counts_only && row < row_count; ++row) {
    bench_measure(rows[row].name, rows[row].pattern, rows[row].size, rows[row].operations, 0.002);
  }
  int has_card = sum_of_counters("state") >= 0;
  MPI_Bcast(&has_card, 1, MPI_INT, 0, MPI_COMM_WORLD);
  if (bench_rank == 0) {
    puts(has_card ? "For each operation: bytes, packets sent, and receives if the card counts them"
                  : "Rank 0 has no RDMA card, so no packets are counted");
  }
  for (int row = 0; has_card && row < row_count; ++row) print_counts(row);

  MPI_Win_unlock_all(win);
  MPI_Win_free(&win);
  MPI_Type_free(&every_other_line);
  free(exposed);
  free(own);
  MPI_Finalize();
  return 0;
}

// Unbalanced tree search. A node is a random word that decides its children, so the tree's shape is
// known only by walking it. PE 0 starts with all the work, and the others steal theirs.
#include <mpi.h>
#include <shmem.h>

#include "harness.h"
#include "random.h"

enum { litter = 8, most_pending = 1 << 18, most_offered = 1024, nodes_between_offers = 1024 };

/// Of the nodes visited: how many, and the sum of their words.
typedef struct {
  uint64_t nodes, sum;
} Tally;

static const uint64_t root = 1;

static int children_of_root(void) { return bench_is_small ? 500 : 10000; }

/// Below the root a node has just under one child on average. Most subtrees are then a single
/// leaf, and a few hold nearly all the nodes.
static int children_of(uint64_t node) {
  const double average = bench_is_small ? 0.99 : 0.999;
  return (node >> 32) < (uint64_t)(average / litter * 0x1p32) ? litter : 0;
}

static void walk_serially(uint64_t node, int children, Tally* tally) {
  ++tally->nodes;
  tally->sum += node;
  while (children-- > 0) {
    const uint64_t child = random_next(&node);
    walk_serially(child, children_of(child), tally);
  }
}

/// The nodes that this PE has yet to visit. No other PE touches them.
static uint64_t pending[most_pending];
static int pending_count;

/// The nodes that this PE offers to any. `offer_state` is how many, or else one of these.
enum { no_offer = 0, being_taken = -1 };
static uint64_t offer[most_offered];
static int offer_state;

/// On PE 0: the busy PEs plus the open offers. The search is over when it is 0.
static int unfinished;

static void visit(uint64_t node, int children, Tally* tally) {
  ++tally->nodes;
  tally->sum += node;
  if (children == 0) return;
  bench_require(pending_count + children <= most_pending, "room for the pending nodes");
  while (children-- > 0) pending[pending_count++] = random_next(&node);
}

static void offer_half(void) {
  const int count = pending_count / 2 < most_offered ? pending_count / 2 : most_offered;
  if (count < litter || shmem_int_atomic_fetch(&offer_state, bench_rank) != no_offer) return;
  pending_count -= count;
  shmem_uint64_put(offer, pending + pending_count, (size_t)count, bench_rank);
  shmem_int_atomic_inc(&unfinished, 0);
  shmem_quiet();  // the offer is whole, and counted, before anybody can take it
  shmem_int_atomic_set(&offer_state, count, bench_rank);
  shmem_quiet();  // or the next call might not see it, and offer again
}

/// The thief takes over the offer's place in `unfinished`.
static int steal_from(int victim) {
  const int count = shmem_int_atomic_fetch(&offer_state, victim);
  if (count <= 0) return 0;
  if (shmem_int_atomic_compare_swap(&offer_state, count, being_taken, victim) != count) return 0;
  shmem_uint64_get(pending, offer, (size_t)count, victim);
  shmem_int_atomic_set(&offer_state, no_offer, victim);
  pending_count = count;
  return 1;
}

static void work_until_idle(Tally* tally) {
  while (pending_count > 0) {
    if (tally->nodes % nodes_between_offers == 0) offer_half();
    const uint64_t node = pending[--pending_count];
    visit(node, children_of(node), tally);
  }
  shmem_int_atomic_add(&unfinished, -1, 0);
}

static void openshmem(void) {
  static Tally serial;
  if (bench_rank == 0 && serial.nodes == 0) walk_serially(root, children_of_root(), &serial);
  Tally tally = {0, 0};
  uint64_t state = (uint64_t)bench_rank;
  unfinished = 1;
  shmem_barrier_all();

  bench_start_clock();
  if (bench_rank == 0) {
    visit(root, children_of_root(), &tally);
    work_until_idle(&tally);
  }
  do {
    while (steal_from(bench_rank) || steal_from(random_below(&state, bench_ranks))) {
      work_until_idle(&tally);
    }
  } while (shmem_int_atomic_fetch(&unfinished, 0) > 0);
  shmem_barrier_all();
  bench_stop_clock();

  Tally total = {0, 0};
  MPI_Reduce(&tally, &total, 2, MPI_UINT64_T, MPI_SUM, 0, MPI_COMM_WORLD);
  if (bench_rank != 0) return;
  bench_require(total.nodes == serial.nodes, "as many nodes as a serial walk visits");
  bench_require(total.sum == serial.sum, "the same nodes as a serial walk visits");
}

int main(int argc, char** argv) {
  static const BenchStyle styles[] = {{"openshmem", openshmem}};
  bench_start(&argc, &argv, 1);
  shmem_init();
  bench_compare(argc, argv, "tree_search", styles, sizeof styles / sizeof *styles);
  shmem_finalize();
  int has_ended = 0;  // some libraries end MPI along with OpenSHMEM
  MPI_Finalized(&has_ended);
  if (!has_ended) MPI_Finalize();
  return 0;
}

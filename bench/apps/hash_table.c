// A distributed hash table. A key chooses its owner and a slot there, and moves on to the next slot
// while it finds another key. Every rank inserts keys, then looks up its neighbour's and as many
// that nobody inserted. Each operation travels alone, and a batch of them is in flight at once.
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#ifdef BENCH_OPENSHMEM
#include <shmem.h>
#endif

#include "harness.h"
#include "random.h"

enum { batch = 64, vacant = 0, request_tag = 0, reply_tag = 1 };

/// Neither member of a stored entry is 0. An operation is an entry too: an insert if it has a
/// value, and otherwise a look-up, which fills the value in if the key is there.
typedef struct {
  uint64_t key, value;
} Entry;

/// This rank's part of the table, which ends up half full.
static Entry* table;

static int keys_per_rank(void) { return bench_is_small ? batch : 64 * batch; }
static size_t slots(void) { return 2 * (size_t)keys_per_rank(); }
static size_t table_bytes(void) { return slots() * sizeof(Entry); }

static int owner_of(uint64_t key) { return (int)(((key >> 32) * (uint64_t)bench_ranks) >> 32); }
static size_t wrapped(uint64_t slot) { return slot & (slots() - 1); }

/// Distinct for every rank and index. Those with odd indices are never inserted.
static uint64_t key_of(int rank, int index) {
  return random_mix(((uint64_t)rank + 1) << 32 | (uint64_t)index);
}

/// Carries out a batch of operations.
typedef void Batch(Entry* operations);

/// `end_phase` is collective, and returns when every rank's operations have taken effect.
static void fill_and_search(Batch* run_batch, void (*end_phase)(void)) {
  const int keys = keys_per_rank(), neighbour = (bench_rank + 1) % bench_ranks;
  Entry* inserts = calloc(3 * (size_t)keys, sizeof *inserts);
  bench_require(inserts != NULL, "memory for the operations");
  Entry* look_ups = inserts + keys;
  for (int i = 0; i < keys; ++i) {
    inserts[i].key = key_of(bench_rank, 2 * i);
    inserts[i].value = random_mix(inserts[i].key);
  }
  for (int i = 0; i < 2 * keys; ++i) look_ups[i].key = key_of(neighbour, i);
  memset(table, vacant, table_bytes());
  end_phase();

  bench_start_clock();
  for (int i = 0; i < keys; i += batch) run_batch(inserts + i);
  end_phase();
  for (int i = 0; i < 2 * keys; i += batch) run_batch(look_ups + i);
  end_phase();
  bench_stop_clock();

  for (int i = 0; i < 2 * keys; ++i) {
    const uint64_t expected = i % 2 == 0 ? random_mix(key_of(neighbour, i)) : 0;
    bench_require(look_ups[i].value == expected, "a key's value if it was inserted, or else none");
  }
  long stored = 0;
  for (size_t slot = 0; slot < slots(); ++slot) stored += table[slot].key != vacant;
  MPI_Allreduce(MPI_IN_PLACE, &stored, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
  bench_require(stored == (long)keys * bench_ranks, "one slot for each key");
  free(inserts);
}

// With messages, the owner does the probing, whenever it waits for something itself.

static void serve_until_done(int count, MPI_Request* requests) {
  for (int done = 0; done < count;) {
    int is_done = 0, is_asked = 0;
    MPI_Test(&requests[done], &is_done, MPI_STATUS_IGNORE);
    done += is_done;
    MPI_Status status;
    if (!is_done) MPI_Iprobe(MPI_ANY_SOURCE, request_tag, MPI_COMM_WORLD, &is_asked, &status);
    if (!is_asked) continue;

    Entry asked;
    MPI_Recv(&asked, 2, MPI_UINT64_T, status.MPI_SOURCE, request_tag, MPI_COMM_WORLD, &status);
    size_t slot = wrapped(asked.key);
    while (table[slot].key != vacant && table[slot].key != asked.key) slot = wrapped(slot + 1);
    if (asked.value != 0) table[slot] = asked;
    MPI_Send(&table[slot].value, 1, MPI_UINT64_T, status.MPI_SOURCE, reply_tag, MPI_COMM_WORLD);
  }
}

static void ask_owners(Entry* operations) {
  MPI_Request requests[2 * batch];
  uint64_t replies[batch];
  for (int i = 0; i < batch; ++i) {
    const int owner = owner_of(operations[i].key);
    MPI_Irecv(&replies[i], 1, MPI_UINT64_T, owner, reply_tag, MPI_COMM_WORLD, &requests[2 * i]);
    MPI_Isend(&operations[i], 2, MPI_UINT64_T, owner, request_tag, MPI_COMM_WORLD,
              &requests[2 * i + 1]);
  }
  serve_until_done(2 * batch, requests);
  for (int i = 0; i < batch; ++i) operations[i].value = replies[i];
}

static void serve_the_rest(void) {
  MPI_Request barrier;
  MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
  serve_until_done(1, &barrier);
}

static void send_receive(void) {
  table = malloc(table_bytes());
  bench_require(table != NULL, "memory for the table");
  fill_and_search(ask_owners, serve_the_rest);
  free(table);
}

// With remote access, the origin does the probing, one slot a round for each operation.

typedef struct {
  Entry* operation;
  int owner;
  size_t slot;
  Entry seen;
} Probe;

/// `start` swaps an insert's key into a vacant slot, or reads the slot for a look-up. Either way
/// `seen` has what was there after `complete`. `store` writes the value beside a key swapped in.
static inline void probe_slots(Entry* operations, void (*start)(Probe*), void (*complete)(void),
                               void (*store)(const Probe*)) {
  Probe probes[batch];
  for (int i = 0; i < batch; ++i) {
    const uint64_t key = operations[i].key;
    probes[i] = (Probe){.operation = &operations[i], .owner = owner_of(key), .slot = wrapped(key)};
  }
  for (int open = batch; open > 0;) {
    for (int i = 0; i < open; ++i) start(&probes[i]);
    complete();
    int collided = 0;
    for (int i = 0; i < open; ++i) {
      Probe probe = probes[i];
      if (probe.seen.key != vacant && probe.seen.key != probe.operation->key) {
        probe.slot = wrapped(probe.slot + 1);
        probes[collided++] = probe;
      } else if (probe.operation->value != 0) {
        store(&probe);
      } else {
        probe.operation->value = probe.seen.value;
      }
    }
    open = collided;
  }
}

static MPI_Win window;

static void window_start(Probe* probe) {
  static const uint64_t no_key = vacant;
  const MPI_Aint word = 2 * (MPI_Aint)probe->slot;
  if (probe->operation->value != 0) {
    MPI_Compare_and_swap(&probe->operation->key, &no_key, &probe->seen.key, MPI_UINT64_T,
                         probe->owner, word, window);
  } else {
    MPI_Get(&probe->seen, 2, MPI_UINT64_T, probe->owner, word, 2, MPI_UINT64_T, window);
  }
}

static void window_store(const Probe* probe) {
  MPI_Put(&probe->operation->value, 1, MPI_UINT64_T, probe->owner, 2 * (MPI_Aint)probe->slot + 1, 1,
          MPI_UINT64_T, window);
}

static void window_complete(void) { MPI_Win_flush_local_all(window); }

static void window_batch(Entry* operations) {
  probe_slots(operations, window_start, window_complete, window_store);
}

static void window_end_phase(void) {
  MPI_Win_flush_all(window);
  MPI_Win_sync(window);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Win_sync(window);
}

static void mpi_atomics(void) {
  MPI_Win_allocate((MPI_Aint)table_bytes(), sizeof(uint64_t), MPI_INFO_NULL, MPI_COMM_WORLD,
                   (void*)&table, &window);
  MPI_Win_lock_all(MPI_MODE_NOCHECK, window);
  fill_and_search(window_batch, window_end_phase);
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
}

#ifdef BENCH_OPENSHMEM
static void symmetric_start(Probe* probe) {
  Entry* entry = &table[probe->slot];
  if (probe->operation->value != 0) {
    shmem_uint64_atomic_compare_swap_nbi(&probe->seen.key, &entry->key, vacant,
                                         probe->operation->key, probe->owner);
  } else {
    shmem_getmem_nbi(&probe->seen, entry, sizeof *entry, probe->owner);
  }
}

static void symmetric_store(const Probe* probe) {
  shmem_uint64_p(&table[probe->slot].value, probe->operation->value, probe->owner);
}

static void symmetric_batch(Entry* operations) {
  probe_slots(operations, symmetric_start, shmem_quiet, symmetric_store);
}

static void openshmem(void) {
  table = shmem_malloc(table_bytes());
  bench_require(table != NULL, "symmetric memory for the table");
  fill_and_search(symmetric_batch, shmem_barrier_all);
  shmem_free(table);
}
#endif

int main(int argc, char** argv) {
  static const BenchStyle styles[] = {
      {"send_receive", send_receive},
      {"mpi_atomics", mpi_atomics},
#ifdef BENCH_OPENSHMEM
      {"openshmem", openshmem},
#endif
  };
  bench_start(&argc, &argv, 1);
#ifdef BENCH_OPENSHMEM
  shmem_init();
#endif
  bench_compare(argc, argv, "hash_table", styles, sizeof styles / sizeof *styles);
#ifdef BENCH_OPENSHMEM
  shmem_finalize();
#endif
  int has_ended = 0;  // some libraries end MPI along with OpenSHMEM
  MPI_Finalized(&has_ended);
  if (!has_ended) MPI_Finalize();
  return 0;
}

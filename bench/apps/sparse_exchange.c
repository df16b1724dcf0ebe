// Dynamic sparse data exchange. In every step each rank sends messages of random lengths to 6
// random neighbours, and no rank knows who will send to it, or how much.
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"
#include "random.h"

enum { most_neighbours = 6, most_words = 128 };

/// What a rank sends in one step.
typedef struct {
  int count;
  int targets[most_neighbours], lengths[most_neighbours];
  uint64_t words[most_neighbours][most_words];
} Mail;

/// Has room for a message from every rank.
static uint64_t* inbox;

static int inbox_words(void) { return bench_ranks * most_words; }

static int is_addressed(const Mail* mail, int target) {
  for (int i = 0; i < mail->count; ++i) {
    if (mail->targets[i] == target) return 1;
  }
  return 0;
}

/// Depends on its arguments alone. A rank that has no others writes to itself.
static void write_mail(Mail* mail, int sender, int step) {
  uint64_t state = random_mix((uint64_t)sender << 32 | (uint64_t)step);
  const int others = bench_ranks > 1 ? bench_ranks - 1 : 1;
  for (mail->count = 0; mail->count < others && mail->count < most_neighbours;) {
    const int target = (sender + 1 + random_below(&state, others)) % bench_ranks;
    if (is_addressed(mail, target)) continue;
    const int i = mail->count++;
    mail->targets[i] = target;
    mail->lengths[i] = 1 + random_below(&state, most_words);
    for (int word = 0; word < mail->lengths[i]; ++word) mail->words[i][word] = random_next(&state);
  }
}

/// The same in whatever order the messages arrive.
static uint64_t sum_of(const uint64_t* words, int count) {
  uint64_t sum = 0;
  for (int word = 0; word < count; ++word) sum += words[word];
  return sum;
}

/// Collective. Delivers the mail, and returns the sum of the words that came for this rank.
typedef uint64_t Exchange(const Mail* mail, int step);

static void run_steps(Exchange* exchange) {
  const int steps = bench_is_small ? 8 : 1500;
  Mail mail;
  uint64_t digest = 0;
  bench_start_clock();
  for (int step = 0; step < steps; ++step) {
    write_mail(&mail, bench_rank, step);
    digest = random_mix(digest + exchange(&mail, step));
  }
  bench_stop_clock();

  uint64_t expected = 0;
  for (int step = 0; step < steps; ++step) {
    for (int sender = 0; sender < bench_ranks; ++sender) {
      write_mail(&mail, sender, step);
      for (int i = 0; i < mail.count; ++i) {
        if (mail.targets[i] == bench_rank) expected += sum_of(mail.words[i], mail.lengths[i]);
      }
    }
    expected = random_mix(expected);
  }
  bench_require(digest == expected, "every word once, in the step that sent it");
}

// Everybody tells everybody a length, which is mostly 0.

static int *lengths_out, *starts_out, *lengths_in, *starts_in;

static uint64_t announce_and_send(const Mail* mail, int step) {
  (void)step;
  memset(lengths_out, 0, (size_t)bench_ranks * sizeof *lengths_out);
  for (int i = 0; i < mail->count; ++i) {
    lengths_out[mail->targets[i]] = mail->lengths[i];
    starts_out[mail->targets[i]] = i * most_words;
  }
  MPI_Alltoall(lengths_out, 1, MPI_INT, lengths_in, 1, MPI_INT, MPI_COMM_WORLD);
  int total = 0;
  for (int sender = 0; sender < bench_ranks; ++sender) {
    starts_in[sender] = total;
    total += lengths_in[sender];
  }
  MPI_Alltoallv(mail->words, lengths_out, starts_out, MPI_UINT64_T, inbox, lengths_in, starts_in,
                MPI_UINT64_T, MPI_COMM_WORLD);
  return sum_of(inbox, total);
}

static void all_to_all(void) {
  inbox = calloc((size_t)inbox_words(), sizeof *inbox);
  lengths_out = calloc(4 * (size_t)bench_ranks, sizeof *lengths_out);
  bench_require(inbox != NULL && lengths_out != NULL, "memory for the inbox");
  starts_out = lengths_out + bench_ranks;
  lengths_in = starts_out + bench_ranks;
  starts_in = lengths_in + bench_ranks;
  run_steps(announce_and_send);
  free(lengths_out);
  free(inbox);
}

// A rank enters a barrier once its own messages have been matched, and receives until that ends.

static uint64_t send_and_probe(const Mail* mail, int step) {
  const int tag = step % 2;  // a sender may be one step ahead
  MPI_Request sends[most_neighbours], barrier = MPI_REQUEST_NULL;
  for (int i = 0; i < mail->count; ++i) {
    MPI_Issend(mail->words[i], mail->lengths[i], MPI_UINT64_T, mail->targets[i], tag,
               MPI_COMM_WORLD, &sends[i]);
  }
  uint64_t sum = 0;
  for (int matched = 0, is_over = 0; !is_over;) {
    int has_come = 0, is_matched = 0, length = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &has_come, &status);
    if (has_come) {
      uint64_t words[most_words];
      MPI_Get_count(&status, MPI_UINT64_T, &length);
      MPI_Recv(words, length, MPI_UINT64_T, status.MPI_SOURCE, tag, MPI_COMM_WORLD, &status);
      sum += sum_of(words, length);
    }
    if (matched < mail->count) {
      MPI_Test(&sends[matched], &is_matched, MPI_STATUS_IGNORE);
      matched += is_matched;
      if (matched == mail->count) MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
    } else {
      MPI_Test(&barrier, &is_over, MPI_STATUS_IGNORE);
    }
  }
  return sum;
}

static void nonblocking_barrier(void) { run_steps(send_and_probe); }

// A sender reserves room in the target's inbox, whose first word counts the words in use. Steps
// alternate between two inboxes, so that one barrier parts each reading from the next writing.

static MPI_Win window;

static uint64_t reserve_and_put(const Mail* mail, int step) {
  const MPI_Aint counter = (step % 2) * (1 + inbox_words());
  uint64_t lengths[most_neighbours], starts[most_neighbours];
  for (int i = 0; i < mail->count; ++i) {
    lengths[i] = (uint64_t)mail->lengths[i];
    MPI_Fetch_and_op(&lengths[i], &starts[i], MPI_UINT64_T, mail->targets[i], counter, MPI_SUM,
                     window);
  }
  MPI_Win_flush_local_all(window);
  for (int i = 0; i < mail->count; ++i) {
    MPI_Put(mail->words[i], mail->lengths[i], MPI_UINT64_T, mail->targets[i],
            counter + 1 + (MPI_Aint)starts[i], mail->lengths[i], MPI_UINT64_T, window);
  }
  MPI_Win_flush_all(window);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Win_sync(window);
  const uint64_t sum = sum_of(&inbox[counter + 1], (int)inbox[counter]);
  inbox[counter] = 0;
  MPI_Win_sync(window);
  return sum;
}

static void rma(void) {
  const size_t bytes = 2 * (1 + (size_t)inbox_words()) * sizeof *inbox;
  MPI_Win_allocate((MPI_Aint)bytes, sizeof *inbox, MPI_INFO_NULL, MPI_COMM_WORLD, (void*)&inbox,
                   &window);
  MPI_Win_lock_all(MPI_MODE_NOCHECK, window);
  memset(inbox, 0, bytes);
  MPI_Win_sync(window);
  run_steps(reserve_and_put);
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
}

int main(int argc, char** argv) {
  static const BenchStyle styles[] = {
      {"all_to_all", all_to_all}, {"nonblocking_barrier", nonblocking_barrier}, {"rma", rma}};
  bench_start(&argc, &argv, 1);
  bench_compare(argc, argv, "sparse_exchange", styles, sizeof styles / sizeof *styles);
  MPI_Finalize();
  return 0;
}

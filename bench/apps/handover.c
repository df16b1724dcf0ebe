#include "handover.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

static enum { send_receive, flush_and_flag, notified_access } style;

/// A slot is `value_count` doubles and then its flag: the last round in which it was filled.
static double* memory;
static int value_count, stride;
static double this_round;

static MPI_Win win;
static MPI_Request *receives, *sends;
static int send_count;

double* handover_slot(int slot) { return memory + (size_t)slot * stride; }

static volatile double* flag_of(int slot) { return handover_slot(slot) + value_count; }

static void put_flush_and_flag(const double* values, int consumer, int slot) {
  const MPI_Aint start = (MPI_Aint)slot * stride;
  MPI_Put(values, value_count, MPI_DOUBLE, consumer, start, value_count, MPI_DOUBLE, win);
  MPI_Win_flush(consumer, win);
  MPI_Put(&this_round, 1, MPI_DOUBLE, consumer, start + value_count, 1, MPI_DOUBLE, win);
  MPI_Win_flush(consumer, win);  // or the library may hold the flag back
}

static void await_flag(int slot) {
  // Some libraries serve puts only inside their calls, and differ in which calls those are.
  for (int found = 0; *flag_of(slot) < this_round; MPI_Win_sync(win)) {
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
  }
  MPI_Win_sync(win);  // the values are read after the flag
}

static void receive_into(int slot, int producer) {
  MPI_Recv(handover_slot(slot), value_count, MPI_DOUBLE, producer, slot, MPI_COMM_WORLD,
           MPI_STATUS_IGNORE);
}

static void receive(int producer, int slot) {
  if (*flag_of(slot) == this_round) return;
  if (receives[slot] != MPI_REQUEST_NULL) {
    MPI_Wait(&receives[slot], MPI_STATUS_IGNORE);
  } else {
    receive_into(slot, producer);
  }
  *flag_of(slot) = this_round;
}

#ifdef MPIX_NOTIFIED_ACCESS
static MPI_Request notification;

static void await_next_notification(MPI_Status* status) {
  MPI_Start(&notification);
  MPI_Wait(&notification, status);
}

/// A notification's tag is its slot. One that comes early counts towards that slot's next round.
static void await_notification(int slot) {
  while (*flag_of(slot) < this_round) {
    MPI_Status status;
    await_next_notification(&status);
    *flag_of(status.MPI_TAG) += 1;
  }
}
#endif

void handover_give(const double* values, int consumer, int slot) {
  if (style == send_receive) {
    MPI_Send(values, value_count, MPI_DOUBLE, consumer, slot, MPI_COMM_WORLD);
  }
  if (style == flush_and_flag) put_flush_and_flag(values, consumer, slot);
#ifdef MPIX_NOTIFIED_ACCESS
  if (style == notified_access) {
    MPIX_Put_notify(values, value_count, MPI_DOUBLE, consumer, (MPI_Aint)slot * stride, value_count,
                    MPI_DOUBLE, win, slot);
  }
#endif
}

void handover_share(int consumer, int slot) {
  if (style == send_receive) {
    MPI_Isend(handover_slot(slot), value_count, MPI_DOUBLE, consumer, slot, MPI_COMM_WORLD,
              &sends[send_count++]);
  } else {
    handover_give(handover_slot(slot), consumer, slot);
  }
}

void handover_expect(int producer, int slot) {
  if (style != send_receive) return;
  MPI_Irecv(handover_slot(slot), value_count, MPI_DOUBLE, producer, slot, MPI_COMM_WORLD,
            &receives[slot]);
}

const double* handover_take(int producer, int slot) {
  if (style == send_receive) receive(producer, slot);
  if (style == flush_and_flag) await_flag(slot);
#ifdef MPIX_NOTIFIED_ACCESS
  if (style == notified_access) await_notification(slot);
#endif
  return handover_slot(slot);
}

const double* handover_take_next(int producer, int slot) {
  if (style == send_receive) receive_into(slot, producer);
  if (style == flush_and_flag) await_flag(slot);
#ifdef MPIX_NOTIFIED_ACCESS
  if (style == notified_access) await_next_notification(MPI_STATUS_IGNORE);
#endif
  return handover_slot(slot);
}

void handover_next_round(void) { this_round += 1; }

void handover_open(int slots, int length) {
  value_count = length;
  stride = (length + 2) / 2 * 2;  // even, to keep slots aligned for vector instructions
  this_round = 1;
  const MPI_Aint bytes = (MPI_Aint)sizeof(double) * slots * stride;
  if (style == send_receive) {
    MPI_Alloc_mem(bytes, MPI_INFO_NULL, &memory);
    memset(memory, 0, (size_t)bytes);
    receives = calloc((size_t)slots, sizeof(MPI_Request));
    sends = calloc((size_t)slots * bench_ranks, sizeof(MPI_Request));
    bench_require(receives && sends, "memory for the requests");
    for (int slot = 0; slot < slots; ++slot) receives[slot] = MPI_REQUEST_NULL;
    send_count = 0;
    return;
  }
  MPI_Win_allocate(bytes, sizeof(double), MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &win);
  MPI_Win_lock_all(MPI_MODE_NOCHECK, win);
  memset(memory, 0, (size_t)bytes);
  MPI_Win_sync(win);
#ifdef MPIX_NOTIFIED_ACCESS
  if (style == notified_access) {
    MPIX_Notify_init(win, MPI_ANY_SOURCE, MPI_ANY_TAG, 1, &notification);
  }
#endif
  MPI_Barrier(MPI_COMM_WORLD);
}

void handover_close(void) {
  if (style == send_receive) {
    while (send_count > 0) MPI_Wait(&sends[--send_count], MPI_STATUS_IGNORE);
    free(sends);
    free(receives);
    MPI_Free_mem(memory);
    return;
  }
#ifdef MPIX_NOTIFIED_ACCESS
  if (style == notified_access) MPI_Request_free(&notification);
#endif
  MPI_Win_unlock_all(win);
  MPI_Win_free(&win);
}

static void (*application_trial)(void);

static void by_send_receive(void) {
  style = send_receive;
  application_trial();
}

static void by_flush_and_flag(void) {
  style = flush_and_flag;
  application_trial();
}

#ifdef MPIX_NOTIFIED_ACCESS
static void by_notified_access(void) {
  style = notified_access;
  application_trial();
}
#endif

int handover_main(int argc, char** argv, const char* application, void (*trial)(void)) {
  static const BenchStyle styles[] = {
      {"send_receive", by_send_receive},
      {"flush_and_flag", by_flush_and_flag},
#ifdef MPIX_NOTIFIED_ACCESS
      {"notified_access", by_notified_access},
#endif
  };
  application_trial = trial;
  bench_start(&argc, &argv, 1);
  bench_compare(argc, argv, application, styles, sizeof styles / sizeof *styles);
  MPI_Finalize();
  return 0;
}

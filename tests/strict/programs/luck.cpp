// For three ranks. Plays the lucky program that the first argument names, or with none every right
// twin. Rank 1 gives, and rank 0 takes.
#include <mpi.h>
#include <shmem.h>
#include <shmemx.h>

#include <array>
#include <cmath>
#include <cstdint>

#include "support/scenarios.hpp"

namespace {

int me = 0;
bool is_lucky = false;

long data;
long flag;
std::uint64_t signal_word;

MPI_Win window;
long* cells;  // the first holds 7 at the start

void await_data() {
  shmem_long_wait_until(&flag, SHMEM_CMP_EQ, 1);
  REQUIRE(data == 7);
}

void send_token(int rank) { MPI_Send(nullptr, 0, MPI_INT, rank, 0, MPI_COMM_WORLD); }
void await_token(int rank) {
  MPI_Recv(nullptr, 0, MPI_INT, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

void await_notification(int rank) {
  MPI_Request request;
  MPIX_Notify_init(window, rank, 0, 1, &request);
  MPI_Start(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Request_free(&request);
}

void flag_without_fence() {
  if (me == 0) await_data();
  if (me != 1) return;
  shmem_long_p(&data, 7, 0);
  if (!is_lucky) shmem_fence();
  shmem_long_atomic_set(&flag, 1, 0);
}

void fence_for_quiet() {
  if (me == 1) {
    shmem_long_p(&data, 7, 2);
    is_lucky ? shmem_fence() : shmem_quiet();
    shmem_long_atomic_set(&flag, 1, 0);
  } else if (me == 0) {
    shmem_long_wait_until(&flag, SHMEM_CMP_EQ, 1);
    REQUIRE(shmem_long_g(&data, 2) == 7);
  }
}

void sync_for_barrier() {
  const long seven = 7;
  if (me == 1) shmem_long_iput(&data, &seven, 1, 1, 1, 0);
  is_lucky ? shmem_sync_all() : shmem_barrier_all();
  if (me == 0) REQUIRE(data == 7);
}

void signal_for_another_put() {
  const long one = 1;
  if (me == 0) {
    shmem_signal_wait_until(&signal_word, SHMEM_CMP_EQ, 1);
    await_data();
  } else if (me == 1) {
    shmem_long_p(&data, 7, 0);
    if (!is_lucky) shmem_fence();
    shmem_long_put_signal(&flag, &one, 1, &signal_word, 1, SHMEM_SIGNAL_SET, 0);
  }
}

void get_without_fence() {
  if (me != 1) return;
  shmem_long_p(&data, 7, 0);
  if (!is_lucky) shmem_fence();
  REQUIRE(shmem_long_g(&data, 0) == 7);
}

void get_before_quiet() {
  long got = 0;
  shmem_long_get_nbi(&got, &data, 1, 2);
  is_lucky ? shmem_fence() : shmem_quiet();
  REQUIRE(got == 0);
}

void fetch_before_quiet() {
  long got = 0;
  shmem_long_atomic_fetch_inc_nbi(&got, &data, (me + 1) % 3);
  if (!is_lucky) shmem_quiet();
  REQUIRE(got == 0);
}

void get_before_flush() {
  long got = 0;
  MPI_Get(&got, 1, MPI_LONG, 2, 0, 1, MPI_LONG, window);
  if (!is_lucky) MPI_Win_flush_local(2, window);
  REQUIRE(got == 7);
}

void local_flush_for_flush() {
  if (me == 1) {
    MPI_Put(cells, 1, MPI_LONG, 0, 1, 1, MPI_LONG, window);
    is_lucky ? MPI_Win_flush_local(0, window) : MPI_Win_flush(0, window);
    send_token(0);
  } else if (me == 0) {
    await_token(1);
    MPI_Win_sync(window);
    REQUIRE(cells[1] == 7);
  }
}

void notification_for_another_put() {
  if (me == 1) {
    MPI_Put(cells, 1, MPI_LONG, 0, 1, 1, MPI_LONG, window);
    if (!is_lucky) MPI_Win_flush(0, window);
    MPIX_Put_notify(cells, 1, MPI_LONG, 0, 2, 1, MPI_LONG, window, 0);
    await_token(0);  // so only its deadline delivers the notification
  } else if (me == 0) {
    await_notification(1);
    REQUIRE(cells[1] == 7 && cells[2] == 7);
    send_token(1);
  }
}

void notified_get_before_flush() {
  if (me == 1) await_notification(0);
  if (me != 0) return;
  long got = 0;
  MPIX_Get_notify(&got, 1, MPI_LONG, 1, 0, 1, MPI_LONG, window, 0);
  if (!is_lucky) MPI_Win_flush_local(1, window);
  REQUIRE(got == 7);
}

void fetch_before_wait() {
  long got = 0;
  MPI_Request request;
  MPI_Rget_accumulate(nullptr, 0, MPI_LONG, &got, 1, MPI_LONG, 2, 0, 1, MPI_LONG, MPI_NO_OP, window,
                      &request);
  if (is_lucky) REQUIRE(got == 7);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  REQUIRE(got == 7);
}

void origin_reused() {
  static long origin;
  if (me != 1) return;
  MPI_Put(&origin, 1, MPI_LONG, 0, 1, 1, MPI_LONG, window);
  if (!is_lucky) MPI_Win_flush_local(0, window);
  ++origin;
}

void receive_before_wait() {
  std::array<double, 2> values{1, 2};
  if (me == 1) {
    MPI_Send(&values[1], 1, MPI_DOUBLE, 0, 1, MPI_COMM_WORLD);
    send_token(0);
  } else if (me == 0) {
    MPI_Request request;
    MPI_Irecv(values.data(), 2, MPI_DOUBLE, 1, 1, MPI_COMM_WORLD, &request);
    await_token(1);
    if (is_lucky) REQUIRE(!std::isnan(values[0]));
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    REQUIRE(values[0] == 2 && values[1] == 2);  // the second is past the message's end
  }
}

void both_send_first() {
  if (me == 2) return;
  if (me == 0 && !is_lucky) await_token(1);
  send_token(1 - me);
  if (me == 1 || is_lucky) await_token(1 - me);
}

void broadcast_before_receive() {
  long value = 0;
  if (me == 0 && is_lucky) await_token(1);
  MPI_Bcast(&value, 1, MPI_LONG, 1, MPI_COMM_WORLD);
  if (me == 0 && !is_lucky) await_token(1);
  if (me == 1) send_token(0);
}

void team_broadcast_before_put() {
  if (me == 0 && is_lucky) shmem_long_wait_until(&flag, SHMEM_CMP_EQ, 1);
  shmem_long_broadcast(SHMEM_TEAM_WORLD, &data, &data, 1, 1);
  if (me == 1) shmem_long_atomic_set(&flag, 1, 0);
}

// These are right, and have no lucky form.

void spinning_outside_the_library() {
  if (me == 1) shmem_long_p(&flag, 1, 0);
  while (me != 2 && __atomic_load_n(&flag, __ATOMIC_ACQUIRE) == 0) continue;
  if (me == 0) shmem_long_p(&flag, 1, 1);
}

void store_behind_a_fence() {
  if (me == 0) await_data();
  if (me != 1) return;
  shmem_long_p(&data, 7, 0);
  shmem_fence();
  __atomic_store_n(static_cast<long*>(shmem_ptr(&flag, 0)), 1, __ATOMIC_RELEASE);
}

void polling_after_a_local_flush() {
  if (me == 1) {
    MPI_Accumulate(cells, 1, MPI_LONG, 0, 1, 1, MPI_LONG, MPI_SUM, window);
    MPI_Win_flush_local(0, window);
    await_token(0);
  } else if (me == 0) {
    for (long seen = 0; seen == 0; MPI_Win_flush(0, window))
      MPI_Fetch_and_op(nullptr, &seen, MPI_LONG, 0, 1, MPI_NO_OP, window);
    send_token(1);
  }
}

void freed_receive() {
  static long value;
  if (me == 0) {
    MPI_Request request;
    MPI_Irecv(&value, 1, MPI_LONG, 1, 1, MPI_COMM_WORLD, &request);
    MPI_Request_free(&request);
    send_token(1);
    await_token(1);
    REQUIRE(value == 7);
  } else if (me == 1) {
    await_token(0);
    MPI_Ssend(cells, 1, MPI_LONG, 0, 1, MPI_COMM_WORLD);
    send_token(0);
  }
}

void play(void (*scenario)()) {
  data = flag = cells[1] = cells[2] = 0;
  signal_word = 0;
  cells[0] = 7;
  MPI_Win_lock_all(0, window);
  shmem_barrier_all();
  scenario();
  MPI_Win_unlock_all(window);
  shmem_barrier_all();
}

}  // namespace

int main(int argc, char** argv) {
  shmem_init();
  MPI_Init(&argc, &argv);
  me = shmem_my_pe();
  MPI_Win_allocate(3 * sizeof(long), sizeof(long), MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &window);
  const testing_support::Scenarios scenarios{
      {"flag_without_fence", flag_without_fence},
      {"fence_for_quiet", fence_for_quiet},
      {"sync_for_barrier", sync_for_barrier},
      {"signal_for_another_put", signal_for_another_put},
      {"get_without_fence", get_without_fence},
      {"get_before_quiet", get_before_quiet},
      {"fetch_before_quiet", fetch_before_quiet},
      {"get_before_flush", get_before_flush},
      {"local_flush_for_flush", local_flush_for_flush},
      {"notification_for_another_put", notification_for_another_put},
      {"notified_get_before_flush", notified_get_before_flush},
      {"fetch_before_wait", fetch_before_wait},
      {"origin_reused", origin_reused},
      {"receive_before_wait", receive_before_wait},
      {"both_send_first", both_send_first},
      {"broadcast_before_receive", broadcast_before_receive},
      {"team_broadcast_before_put", team_broadcast_before_put},
      {"spinning_outside_the_library", spinning_outside_the_library},
      {"store_behind_a_fence", store_behind_a_fence},
      {"polling_after_a_local_flush", polling_after_a_local_flush},
      {"freed_receive", freed_receive}};
  is_lucky = argc > 1;
  for (const auto& [name, scenario] : scenarios) {
    if (!is_lucky || name == argv[1]) play(scenario);
  }
  MPI_Win_free(&window);
  MPI_Finalize();
  shmem_finalize();
}

#include <mpi.h>

#include <array>

#include "mistakes.hpp"

namespace {

const std::array<int, 16> ones{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};

/// Sixteen ints on each rank. Only rank 0's are written.
class Ints {
 public:
  Ints() {
    void* base = nullptr;
    MPI_Win_allocate(sizeof ones, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD,
                     static_cast<void*>(&base), &win);
  }
  ~Ints() { MPI_Win_free(&win); }
  Ints(const Ints&) = delete;
  Ints& operator=(const Ints&) = delete;

  void put(int first, int count = 1) const {
    MPI_Put(ones.data(), count, MPI_INT, 0, first, count, MPI_INT, win);
  }
  void add(int first, int count = 1) const {
    MPI_Accumulate(ones.data(), count, MPI_INT, 0, first, count, MPI_INT, MPI_SUM, win);
  }
  void put_and_notify(int first, int count, int tag) const {
    MPIX_Put_notify(ones.data(), count, MPI_INT, 0, first, count, MPI_INT, win, tag);
  }

  /// Four ints, with a gap of one after each.
  void put_every_other(int first) const {
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_Type_vector(4, 1, 2, MPI_INT, &type);
    MPI_Type_commit(&type);
    MPI_Put(ones.data(), 4, MPI_INT, 0, first, 1, type, win);
    MPI_Type_free(&type);
  }

  void match(int tag) const {
    MPI_Request notification = MPI_REQUEST_NULL;
    MPIX_Notify_init(win, MPI_ANY_SOURCE, tag, 1, &notification);
    MPI_Start(&notification);
    MPI_Wait(&notification, MPI_STATUS_IGNORE);
    MPI_Request_free(&notification);
  }

  void fence() const { MPI_Win_fence(0, win); }

  MPI_Win win = MPI_WIN_NULL;
};

void put_twice(bool errs) {
  const Ints ints;
  if (me != 2) return;
  for (int epoch = 0; epoch < 2; ++epoch) {
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, ints.win);
    ints.put(0, 3);
    errs ? MPI_Win_flush_local(0, ints.win) : MPI_Win_flush(0, ints.win);
    ints.put(2, 3);
    MPI_Win_unlock(0, ints.win);
  }
}

/// In the twin, accumulates overlap each other, and the put meets only a read.
void put_and_accumulate(bool errs) {
  const Ints ints;
  for (int epoch = 0; me == 2 && epoch < 2; ++epoch) {
    int value = 0;
    MPI_Win_lock_all(0, ints.win);
    ints.put(1);
    MPI_Win_flush_all(ints.win);
    ints.add(0, 2);
    ints.add(1);
    MPI_Fetch_and_op(nullptr, &value, MPI_INT, 0, 2, MPI_NO_OP, ints.win);
    MPI_Win_flush_local_all(ints.win);
    ints.put(errs ? 1 : 2);
    MPI_Win_unlock_all(ints.win);
  }
}

/// In the twin the result has come before the put, which only a lock allows.
void put_after_fetch(bool errs) {
  const Ints ints;
  int value = 0;
  const auto fetch = [&] {
    MPI_Fetch_and_op(ones.data(), &value, MPI_INT, 0, 1, MPI_SUM, ints.win);
  };
  if (me == 2) {
    MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, ints.win);
    fetch();
    MPI_Win_flush_local(0, ints.win);
    ints.put(1);
    MPI_Win_unlock(0, ints.win);
  }
  ints.fence();
  if (me == 2) fetch();
  if (errs) ints.put(0, 2);
  ints.fence();
}

void strided_puts(bool errs) {
  const Ints ints;
  ints.fence();
  if (me == 2) {
    ints.put_every_other(0);
    ints.put_every_other(errs ? 6 : 1);
  }
  ints.fence();
}

void attached_puts(bool errs) {
  static std::array<int, 2> attached;
  MPI_Win win = MPI_WIN_NULL;
  MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_attach(win, attached.data(), sizeof attached);
  MPI_Aint start = 0;
  MPI_Get_address(attached.data(), &start);
  MPI_Bcast(&start, 1, MPI_AINT, 0, MPI_COMM_WORLD);
  MPI_Win_fence(0, win);
  if (me != 0)
    MPI_Put(ones.data(), 1, MPI_INT, 0, start + (me == 1 || errs ? 0 : 4), 1, MPI_INT, win);
  MPI_Win_fence(0, win);
  MPI_Win_detach(win, attached.data());
  MPI_Win_free(&win);
}

/// The origins swap places from one epoch to the next.
void fenced_origins(bool errs) {
  const Ints ints;
  ints.fence();
  for (int epoch = 0; epoch < 20; ++epoch) {
    if (me != 0) ints.put_every_other((me + epoch) % 2);
    if (errs && epoch == 19) ints.add(2);
    ints.add(8, 4);
    ints.fence();
  }
}

void started_origins(bool errs) {
  const Ints ints;
  MPI_Group world = MPI_GROUP_NULL;
  MPI_Group peers = MPI_GROUP_NULL;
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  const int target = 0;
  (me == target ? MPI_Group_excl : MPI_Group_incl)(world, 1, &target, &peers);
  for (int epoch = 0; epoch < 3; ++epoch) {
    if (me == target) {
      MPI_Win_post(peers, 0, ints.win);
      MPI_Win_wait(ints.win);
    } else {
      MPI_Win_start(peers, 0, ints.win);
      ints.put((me + epoch) % 2 * 2, errs && epoch == 2 ? 3 : 2);
      MPI_Win_complete(ints.win);
    }
  }
  MPI_Group_free(&peers);
  MPI_Group_free(&world);
}

/// In the twin, one origin and then another write again what the target has taken. An older
/// notification stays unmatched meanwhile.
void unmatched_handover(bool errs) {
  const Ints ints;
  ints.fence();
  if (me == 2) ints.put_and_notify(15, 1, 4);
  for (const int count : {2, 12, 2}) {
    if (me == 2) ints.put_and_notify(0, count, 5);
    if (errs) {
      ints.put(1);
      ints.fence();  // so that the target hears of the put before it can match
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (me == 0) ints.match(5);
    MPI_Barrier(MPI_COMM_WORLD);
  }
  if (me == 1) ints.put(0);
  if (me == 0) ints.match(4);
  ints.fence();
}

void unmatched_notification(bool errs) {
  const Ints ints;
  int value = 0;
  ints.fence();
  if (me == 2) ints.put_and_notify(0, 1, 5);
  if (errs) MPIX_Get_notify(&value, 1, MPI_INT, 0, 1, 1, MPI_INT, ints.win, 6);
  if (me == 0) ints.match(5);
  ints.fence();
}

/// The window is never freed, and its ranks are the job's in reverse.
void notification_at_finalize(bool errs) {
  MPI_Comm reversed = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -me, &reversed);
  MPI_Win win = MPI_WIN_NULL;
  MPI_Win_create(nullptr, 0, 1, MPI_INFO_NULL, reversed, &win);
  MPI_Win_fence(0, win);
  if (errs) MPIX_Put_notify(nullptr, 0, MPI_INT, 2, 0, 0, MPI_INT, win, 7);
  MPI_Win_fence(0, win);
}

}  // namespace

Scenarios window_scenarios() {
  return {
      {"put_twice", put_twice},
      {"put_and_accumulate", put_and_accumulate},
      {"put_after_fetch", put_after_fetch},
      {"strided_puts", strided_puts},
      {"attached_puts", attached_puts},
      {"fenced_origins", fenced_origins},
      {"started_origins", started_origins},
      {"unmatched_handover", unmatched_handover},
      {"unmatched_notification", unmatched_notification},
      {"notification_at_finalize", notification_at_finalize},
  };
}

/* A pipeline on notified access. Blocks of numbers pass from rank to rank, and each rank adds one
 * to them. A rank's window has a few slots. One notification says that a slot has been filled, and
 * an empty one in the other direction says that it may be filled again. */
#include <mpi.h>
#include <stdio.h>

enum { blocks = 200, slots = 4, length = 1024 };
enum { filled, emptied }; /* the tags */

static void take_notification(MPI_Request* request) {
  MPI_Start(request);
  MPI_Wait(request, MPI_STATUS_IGNORE);
}

int main(int argc, char** argv) {
  int rank = 0;
  int ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int left = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  const int right = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;

  int(*inbox)[length] = NULL;
  MPI_Win win = MPI_WIN_NULL;
  MPI_Win_allocate(slots * sizeof *inbox, sizeof *inbox, MPI_INFO_NULL, MPI_COMM_WORLD, &inbox,
                   &win);
  MPI_Request arrival = MPI_REQUEST_NULL;
  MPI_Request room = MPI_REQUEST_NULL;
  MPIX_Notify_init(win, left, filled, 1, &arrival);
  MPIX_Notify_init(win, right, emptied, 1, &room);

  int wrong = 0;
  MPI_Win_lock_all(0, win);
  for (int block = 0; block < blocks; ++block) {
    /* One origin's notifications keep their order, so both sides know which slot is meant. */
    const int slot = block % slots;
    int numbers[length];
    take_notification(&arrival);
    for (int i = 0; i < length; ++i) {
      numbers[i] = (rank == 0 ? block + i : inbox[slot][i]) + 1;
      wrong += numbers[i] != block + i + rank + 1;
    }
    if (block + slots < blocks)
      MPIX_Put_notify(NULL, 0, MPI_INT, left, 0, 0, MPI_INT, win, emptied);

    if (block >= slots) take_notification(&room);
    /* No flush is needed, and `numbers` is free again on return. */
    MPIX_Put_notify(numbers, length, MPI_INT, right, slot, length, MPI_INT, win, filled);
  }
  MPI_Win_unlock_all(win);

  MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) printf("%d blocks passed %d ranks, with %d wrong numbers\n", blocks, ranks, wrong);
  MPI_Request_free(&arrival);
  MPI_Request_free(&room);
  MPI_Win_free(&win);
  MPI_Finalize();
  return wrong == 0 ? 0 : 1;
}

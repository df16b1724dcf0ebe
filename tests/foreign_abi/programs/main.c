#include <stdio.h>
#include <stdlib.h>

#include "scenarios.h"

int rank, ranks, left, right;
static int made, failed;

void expect(int holds, const char* what, const char* file, int line) {
  ++made;
  if (holds) return;
  ++failed;
  printf("%s:%d: rank %d expected %s\n", file, line, rank, what);
}

static _Thread_local long mallocs;
void* __libc_malloc(size_t size);

void* malloc(size_t size) {
  ++mallocs;
  return __libc_malloc(size);
}

long allocations(void) { return mallocs; }

int main(int argc, char** argv) {
  int level = -1, length = 0;
  char version[MPI_MAX_LIBRARY_VERSION_STRING];
  MPI_T_init_thread(MPI_THREAD_SINGLE, &level); /* first, so that there are events */
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &level);
  EXPECT(level == MPI_THREAD_SERIALIZED);
  MPI_Get_library_version(version, &length);
  EXPECT(strncmp(version, "Isomer", 6) == 0 && length == (int)strlen(version));
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  EXPECT(ranks == 3);
  left = (rank + ranks - 1) % ranks;
  right = (rank + 1) % ranks;

  run_message_scenarios();
  run_object_scenarios();
  run_callback_scenarios();

  MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0 && failed == 0 && made > 100) puts("passed");
  MPI_Finalize();
  MPI_T_finalize();
  return failed != 0;
}

/* Prints the size of its job. It is a program, or with LIBRARY a library that late.c opens. */
#include <mpi.h>
#include <stdio.h>

int print_size(void) {
  int rank = 0, size = 0;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (rank == 0) printf("size %d\n", size);
  return MPI_Finalize();
}

#ifndef LIBRARY
int main(void) { return print_size(); }
#endif

/* The C half of mixed.f90. */
#include <mpi.h>

void receive_in_c(const MPI_Fint* comm, MPI_Fint* datatype, int* values, MPI_Fint* request) {
  MPI_Datatype pair = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(2, MPI_INTEGER, &pair);
  MPI_Type_commit(&pair);
  MPI_Request receive = MPI_REQUEST_NULL;
  MPI_Irecv(values, 2, pair, MPI_ANY_SOURCE, 0, MPI_Comm_f2c(*comm), &receive);
  *datatype = MPI_Type_c2f(pair);
  *request = MPI_Request_c2f(receive);
}

int count_in_c(const MPI_F08_status* f08_status, const MPI_Fint* datatype) {
  if (f08_status == MPI_F08_STATUS_IGNORE) return -1;
  MPI_Status status;
  MPI_Status_f082c(f08_status, &status);
  int count = 0;
  MPI_Get_count(&status, MPI_Type_f2c(*datatype), &count);
  return count;
}

MPI_Aint swap_attribute_in_c(const MPI_Fint* comm, int key, void* address) {
  const MPI_Aint* value = 0;
  int found = 0;
  MPI_Comm_get_attr(MPI_Comm_f2c(*comm), key, (void*)&value, &found);
  const MPI_Aint before = found ? *value : -1;
  MPI_Comm_set_attr(MPI_Comm_f2c(*comm), key, address);
  return before;
}

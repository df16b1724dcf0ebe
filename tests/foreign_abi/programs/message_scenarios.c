/* Messages, requests, statuses and collectives. */
#include <stdint.h>

#include "scenarios.h"

static int count_in(const MPI_Status* status, MPI_Datatype type) {
  int count = -1;
  MPI_Get_count(status, type, &count);
  return count;
}

static void wildcards_and_null_ranks(void) {
  int sent[2] = {rank, 7}, received[4] = {0};
  MPI_Status status;
  status.MPI_ERROR = 1234;
  MPI_Sendrecv(sent, 2, MPI_INT, right, 9, received, 4, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG,
               MPI_COMM_WORLD, &status);
  EXPECT(received[0] == left && status.MPI_SOURCE == left && status.MPI_TAG == 9);
  EXPECT(count_in(&status, MPI_INT) == 2 && status.MPI_ERROR == 1234);

  MPI_Recv(received, 4, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &status);
  EXPECT(status.MPI_SOURCE == MPI_PROC_NULL && status.MPI_TAG == MPI_ANY_TAG);
  EXPECT(count_in(&status, MPI_INT) == 0 && status.MPI_ERROR == 1234);

  MPI_Request none = MPI_REQUEST_NULL;
  MPI_Wait(&none, &status);
  EXPECT(status.MPI_SOURCE == MPI_ANY_SOURCE && status.MPI_ERROR == MPI_SUCCESS);

  int flag = 1;
  status.MPI_SOURCE = status.MPI_TAG = -1;
  MPI_Iprobe(MPI_ANY_SOURCE, 99, MPI_COMM_WORLD, &flag, &status);
  EXPECT(!flag && status.MPI_SOURCE == -1 && status.MPI_TAG == -1);

  MPI_Message message;
  MPI_Mprobe(MPI_PROC_NULL, 0, MPI_COMM_WORLD, &message, MPI_STATUS_IGNORE);
  EXPECT(message == MPI_MESSAGE_NO_PROC);
  MPI_Mrecv(received, 1, MPI_INT, &message, MPI_STATUS_IGNORE);
  EXPECT(message == MPI_MESSAGE_NULL);
  MPI_Barrier(MPI_COMM_WORLD);
}

static void private_fields_of_a_status(void) {
  const MPI_Count most = INT64_MAX;
  MPI_Status status, back;
  MPI_Fint in_fortran[sizeof status / sizeof(MPI_Fint)];
  MPI_Count count = 0;
  int is_cancelled = 0;
  status.MPI_SOURCE = MPI_ANY_SOURCE;
  MPI_Status_set_cancelled(&status, 1);
  MPI_Status_set_elements_x(&status, MPI_BYTE, most);
  MPI_Status_c2f(&status, in_fortran);
  MPI_Status_f2c(in_fortran, &back);
  MPI_Get_elements_x(&back, MPI_BYTE, &count);
  MPI_Test_cancelled(&back, &is_cancelled);
  EXPECT(count == most && is_cancelled && back.MPI_SOURCE == MPI_ANY_SOURCE);

  MPI_Request request;
  MPI_Irecv(&count, 1, MPI_COUNT, left, 98, MPI_COMM_WORLD, &request);
  MPI_Cancel(&request);
  MPI_Wait(&request, &status);
  MPI_Test_cancelled(&status, &is_cancelled);
  EXPECT(is_cancelled && request == MPI_REQUEST_NULL);
}

#define MOST_PAIRS 600

/* Returns how often MPI_Waitall allocated. */
static long exchange_with_self(int pairs) {
  static MPI_Request requests[2 * MOST_PAIRS];
  static MPI_Status statuses[2 * MOST_PAIRS];
  static int received[MOST_PAIRS], sent[MOST_PAIRS];
  for (int at = 0; at < pairs; ++at) {
    sent[at] = at + pairs;
    MPI_Irecv(&received[at], 1, MPI_INT, 0, at, MPI_COMM_SELF, &requests[at]);
    MPI_Isend(&sent[at], 1, MPI_INT, 0, at, MPI_COMM_SELF, &requests[pairs + at]);
  }
  const long before = allocations();
  MPI_Waitall(2 * pairs, requests, statuses);
  const long made = allocations() - before;
  int right_ones = 0;
  for (int at = 0; at < pairs; ++at) {
    right_ones += received[at] == at + pairs && statuses[at].MPI_TAG == at &&
                  requests[at] == MPI_REQUEST_NULL && requests[pairs + at] == MPI_REQUEST_NULL;
  }
  EXPECT(right_ones == pairs);
  return made;
}

static void arrays_of_requests(void) {
  EXPECT(exchange_with_self(600) > 0);
  EXPECT(exchange_with_self(128) == 0);

  int value = 0, done = 0, index = -1;
  MPI_Request requests[2] = {MPI_REQUEST_NULL};
  MPI_Status statuses[2];
  statuses[1].MPI_TAG = 77;
  MPI_Recv_init(&value, 1, MPI_INT, 0, 3, MPI_COMM_SELF, &requests[1]);
  MPI_Request persistent = requests[1];
  MPI_Startall(1, &requests[1]);
  MPI_Send(&ranks, 1, MPI_INT, 0, 3, MPI_COMM_SELF);
  int indices[2];
  MPI_Waitsome(2, requests, &done, indices, statuses);
  EXPECT(done == 1 && indices[0] == 1 && statuses[0].MPI_TAG == 3 && statuses[1].MPI_TAG == 77);
  EXPECT(value == ranks && requests[1] == persistent);
  MPI_Request_free(&requests[1]);
  MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
  EXPECT(index == MPI_UNDEFINED);
}

static void errors_in_statuses(void) {
  MPI_Comm comm;
  MPI_Comm_dup(MPI_COMM_SELF, &comm);
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  int two[2] = {0}, one = 0, error_class = 0;
  MPI_Request requests[2];
  MPI_Status statuses[2];
  MPI_Irecv(&one, 1, MPI_INT, 0, 0, comm, &requests[0]);
  MPI_Isend(two, 2, MPI_INT, 0, 0, comm, &requests[1]);
  EXPECT(MPI_Waitall(2, requests, statuses) == MPI_ERR_IN_STATUS);
  MPI_Error_class(statuses[0].MPI_ERROR, &error_class);
  EXPECT(error_class == MPI_ERR_TRUNCATE && statuses[1].MPI_ERROR == MPI_SUCCESS);

  /* What is not valid there does not become valid here. */
  for (int wrong = -5; wrong < 0; ++wrong) {
    if (wrong != MPI_PROC_NULL) EXPECT(MPI_Send(two, 1, MPI_INT, wrong, 0, comm) == MPI_ERR_RANK);
    if (wrong != MPI_ANY_TAG)
      EXPECT(MPI_Iprobe(0, wrong, comm, &one, MPI_STATUS_IGNORE) == MPI_ERR_TAG);
  }
  EXPECT(MPI_Send(two, 1, MPI_DATATYPE_NULL, 0, 0, comm) == MPI_ERR_TYPE);
  EXPECT(MPI_Irecv(two, 1, MPI_INT, 0, 0, comm, NULL) == MPI_ERR_ARG);
  EXPECT(MPI_Bcast(two, 1, MPI_INT, 1, comm) == MPI_ERR_ROOT);
  MPI_Comm_free(&comm);
  EXPECT(comm == MPI_COMM_NULL);
}

static void collectives(void) {
  struct {
    double value;
    int index;
  } best = {rank == 1 ? 9.0 : 1.0, rank};
  MPI_Allreduce(MPI_IN_PLACE, &best, 1, MPI_DOUBLE_INT, MPI_MAXLOC, MPI_COMM_WORLD);
  EXPECT(best.value == 9.0 && best.index == 1);

  /* An argument that the call ignores may hold anything. */
  int all[3] = {0};
  MPI_Datatype junk = (MPI_Datatype)(intptr_t)0x7654320;
  MPI_Gather(&rank, 1, MPI_INT, all, 1, rank == 0 ? MPI_INT : junk, 0, MPI_COMM_WORLD);
  EXPECT(rank != 0 || all[2] == 2);

  const int ones[3] = {1, 1, 1}, places[3] = {0, 4, 8};
  const MPI_Datatype types[3] = {MPI_INT, MPI_INT, MPI_INT};
  for (int at = 0; at < 3; ++at) all[at] = 10 * rank + at;
  MPI_Alltoallw(MPI_IN_PLACE, NULL, NULL, NULL, all, ones, places, types, MPI_COMM_WORLD);
  EXPECT(all[2] == 20 + rank);

  MPI_Comm half, both;
  MPI_Comm_split(MPI_COMM_WORLD, rank == 2, 0, &half);
  MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, rank == 2 ? 0 : 2, 1, &both);
  int word = rank == 0 ? 42 : 0;
  const int roots[3] = {MPI_ROOT, MPI_PROC_NULL, 0};
  MPI_Bcast(&word, 1, MPI_INT, roots[rank], both);
  EXPECT(word == (rank == 1 ? 0 : 42));
  MPI_Comm_free(&both);
  MPI_Comm_free(&half);

#ifdef MPICH
  float truth = (float)rank;
  MPI_Allreduce(MPI_IN_PLACE, &truth, 1, MPI_FLOAT, MPI_LXOR, MPI_COMM_WORLD);
  EXPECT(truth == 0.0F);
#else
  unsigned char byte = (unsigned char)rank;
  MPI_Allreduce(&byte, &byte, 1, MPI_BYTE, MPI_SUM, MPI_COMM_WORLD);
  EXPECT(byte == 3);
#endif
}

static void buffered_sends(void) {
  char room[sizeof(int) + MPI_BSEND_OVERHEAD];
  void* detached = NULL;
  int size = 0, value = -1;
  MPI_Buffer_attach(room, sizeof room);
  MPI_Bsend(&rank, 1, MPI_INT, right, 4, MPI_COMM_WORLD);
  MPI_Recv(&value, 1, MPI_INT, left, 4, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Buffer_detach((void*)&detached, &size);
  EXPECT(value == left && detached == room && size == sizeof room);
}

void run_message_scenarios(void) {
  wildcards_and_null_ranks();
  private_fields_of_a_status();
  arrays_of_requests();
  errors_in_statuses();
  collectives();
  buffered_sends();
}

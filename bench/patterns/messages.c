// Point-to-point patterns. Ping-pongs and bursts are between ranks 0 and 1.
#include <math.h>
#include <mpi.h>
#include <stdlib.h>

#include "pattern.h"

enum { burst_length = 32, queue_length = 1000, axes = 3 };
enum { data_tag, reply_tag, first_queued_tag };

static void send_to(int rank, long step) {
  stamp(outgoing, step);
  MPI_Send(outgoing, words, MPI_DOUBLE, rank, data_tag, MPI_COMM_WORLD);
}

static void receive_from(int rank, long step) {
  MPI_Recv(incoming, words, MPI_DOUBLE, rank, data_tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  check_stamp(incoming, step);
}

static void probe_and_receive(int rank, long step) {
  MPI_Status status;
  int count = 0;
  MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
  MPI_Get_count(&status, MPI_DOUBLE, &count);
  bench_require(count == words && status.MPI_SOURCE == rank, "the message's length and source");
  receive_from(rank, step);
}

static void take_turns(long step, void (*receive)(int, long)) {
  if (bench_rank == 0) {
    send_to(1, step);
    receive(1, step);
  } else if (bench_rank == 1) {
    receive(0, step);
    send_to(0, step);
  }
}

static void pingpong(long step) { take_turns(step, receive_from); }
static void probe(long step) { take_turns(step, probe_and_receive); }

static MPI_Request queued[queue_length];

static void post_receives(void) {
  for (int k = 0; k < queue_length; ++k) {
    MPI_Irecv(NULL, 0, MPI_BYTE, left, first_queued_tag + k, MPI_COMM_WORLD, &queued[k]);
  }
}

static void match_receives(void) {
  for (int k = 0; k < queue_length; ++k) {
    MPI_Send(NULL, 0, MPI_BYTE, right, first_queued_tag + k, MPI_COMM_WORLD);
  }
  MPI_Waitall(queue_length, queued, MPI_STATUSES_IGNORE);
}

static void post_sends(void) {
  for (int k = 0; k < queue_length; ++k) {
    MPI_Isend(NULL, 0, MPI_BYTE, right, first_queued_tag + k, MPI_COMM_WORLD, &queued[k]);
  }
}

static void match_sends(void) {
  for (int k = 0; k < queue_length; ++k) {
    MPI_Recv(NULL, 0, MPI_BYTE, left, first_queued_tag + k, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  MPI_Waitall(queue_length, queued, MPI_STATUSES_IGNORE);
}

static void burst(long step) {
  MPI_Request requests[burst_length];
  if (bench_rank == 0) {
    for (long k = 0; k < burst_length; ++k) {
      stamp(outgoing + k * words, step + k);
      MPI_Isend(outgoing + k * words, words, MPI_DOUBLE, 1, data_tag, MPI_COMM_WORLD, &requests[k]);
    }
    MPI_Waitall(burst_length, requests, MPI_STATUSES_IGNORE);
    MPI_Recv(NULL, 0, MPI_BYTE, 1, reply_tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  } else if (bench_rank == 1) {
    for (long k = 0; k < burst_length; ++k) {
      MPI_Irecv(incoming + k * words, words, MPI_DOUBLE, 0, data_tag, MPI_COMM_WORLD, &requests[k]);
    }
    MPI_Waitall(burst_length, requests, MPI_STATUSES_IGNORE);
    for (long k = 0; k < burst_length; ++k) check_stamp(incoming + k * words, step + k);
    MPI_Send(NULL, 0, MPI_BYTE, 0, reply_tag, MPI_COMM_WORLD);
  }
}

/// Every rank sends to both of its neighbours at once. The tag is the direction.
static void exchange(long step) {
  const int neighbours[] = {left, right};
  MPI_Request requests[4];
  for (int side = 0; side < 2; ++side) {
    MPI_Irecv(incoming + side * words, words, MPI_DOUBLE, neighbours[side], 1 - side,
              MPI_COMM_WORLD, &requests[side]);
  }
  for (int side = 0; side < 2; ++side) {
    stamp(outgoing + side * words, step + bench_rank);
    MPI_Isend(outgoing + side * words, words, MPI_DOUBLE, neighbours[side], side, MPI_COMM_WORLD,
              &requests[2 + side]);
  }
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
  check_stamp(incoming, step + left);
  check_stamp(incoming + words, step + right);
}

/// A cube with a ghost layer on every side. Its inner points are 1 to `edge` along each axis.
static double* cube;
static int edge;
static MPI_Datatype last_layers[axes], ghost_layers[axes];

static MPI_Datatype layer_type(int axis, int layer) {
  int sizes[axes], extents[axes], starts[axes];
  for (int each = 0; each < axes; ++each) {
    sizes[each] = edge + 2;
    extents[each] = each == axis ? 1 : edge;
    starts[each] = each == axis ? layer : 1;
  }
  MPI_Datatype type;
  MPI_Type_create_subarray(axes, sizes, extents, starts, MPI_ORDER_C, MPI_DOUBLE, &type);
  MPI_Type_commit(&type);
  return type;
}

static void make_cube(void) {
  edge = (int)sqrt(words);
  cube = calloc((size_t)(edge + 2) * (edge + 2) * (edge + 2), sizeof *cube);
  bench_require(cube != NULL, "memory for the cube");
  for (int axis = 0; axis < axes; ++axis) {
    last_layers[axis] = layer_type(axis, edge);
    ghost_layers[axis] = layer_type(axis, 0);
  }
}

static void free_cube(void) {
  for (int axis = 0; axis < axes; ++axis) {
    MPI_Type_free(&last_layers[axis]);
    MPI_Type_free(&ghost_layers[axis]);
  }
  free(cube);
}

/// Point `k` on the diagonal of a layer.
static double* diagonal(int axis, int layer, int k) {
  size_t index = 0;
  for (int each = 0; each < axes; ++each) index = index * (edge + 2) + (each == axis ? layer : k);
  return &cube[index];
}

/// Along each axis in turn, a face goes into the ghost layer of the rank on the right.
static void faces(long step) {
  for (int axis = 0; axis < axes; ++axis) {
    for (int k = 1; k <= edge; ++k) *diagonal(axis, edge, k) = (double)(step + k);
    MPI_Sendrecv(cube, 1, last_layers[axis], right, data_tag, cube, 1, ghost_layers[axis], left,
                 data_tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (int k = 1; k <= edge; ++k) {
      bench_require(*diagonal(axis, 0, k) == (double)(step + k), "the neighbour's face");
    }
  }
}

const Pattern message_patterns[] = {
    {"pingpong", pingpong, 2, NULL, NULL, NULL},
    {"probe", probe, 2, NULL, NULL, NULL},
    {"behind_posted", pingpong, 2, post_receives, NULL, match_receives},
    {"behind_unexpected", pingpong, 2, post_sends, NULL, match_sends},
    {"burst", burst, burst_length, NULL, NULL, NULL},
    {"exchange", exchange, 1, NULL, NULL, NULL},
    {"faces", faces, axes, make_cube, NULL, free_cube},
    {0},
};

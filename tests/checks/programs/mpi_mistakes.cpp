#include <mpi.h>
#include <sys/mman.h>

#include <array>
#include <vector>

#include "mistakes.hpp"

namespace {

constexpr int long_count = 1 << 18;

std::vector<int> out(long_count);
std::vector<int> in(long_count);
MPI_Request request = MPI_REQUEST_NULL;

void complete() { MPI_Wait(&request, MPI_STATUS_IGNORE); }

void receive_ints(int count = 4) {
  MPI_Recv(in.data(), count, MPI_INT, 2, 5, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

MPI_Datatype record_of(MPI_Datatype first, MPI_Datatype second) {
  const std::array lengths{1, 1};
  const std::array<MPI_Aint, 2> places{0, 8};
  const std::array types{first, second};
  MPI_Datatype record = MPI_DATATYPE_NULL;
  MPI_Type_create_struct(2, lengths.data(), places.data(), types.data(), &record);
  MPI_Type_commit(&record);
  return record;
}

MPI_Datatype every_other_int() {
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_vector(4, 1, 2, MPI_INT, &type);
  MPI_Type_commit(&type);
  return type;
}

void order(bool errs) {
  if (errs) MPI_Barrier(MPI_COMM_WORLD);
  MPI_Bcast(out.data(), 4, MPI_INT, 0, MPI_COMM_WORLD);
  if (!errs) MPI_Barrier(MPI_COMM_WORLD);
}

void root(bool errs) { MPI_Bcast(out.data(), 4, MPI_INT, errs ? 2 : 0, MPI_COMM_WORLD); }

void operation(bool errs) {
  MPI_Iallreduce(out.data(), in.data(), 4, MPI_INT, errs ? MPI_MAX : MPI_SUM, MPI_COMM_WORLD,
                 &request);
  complete();
}

void count(bool errs) {
  MPI_Allreduce(out.data(), in.data(), errs ? 5 : 4, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
}

/// The twin has equal signatures from different types and call forms, and MPI_IN_PLACE.
void collective_type(bool errs) {
  if (me == 0) {
    MPI_Gather(MPI_IN_PLACE, -1, MPI_DATATYPE_NULL, in.data(), 2, MPI_2INT, 0, MPI_COMM_WORLD);
  } else if (me == 1) {
    MPI_Datatype type = every_other_int();
    MPI_Gather_c(out.data(), 1, type, nullptr, -1, MPI_DATATYPE_NULL, 0, MPI_COMM_WORLD);
    MPI_Type_free(&type);
  } else {
    MPI_Gather(out.data(), 4, errs ? MPI_FLOAT : MPI_INT, nullptr, 0, MPI_INT, 0, MPI_COMM_WORLD);
  }
}

void shares(bool errs) {
  const std::array counts{errs ? 2 : 1, errs ? 1 : 2, 3};
  MPI_Reduce_scatter(out.data(), in.data(), counts.data(), MPI_INT, MPI_SUM, MPI_COMM_WORLD);
}

void gatherv_count(bool errs) {
  const std::array counts{1, 0, 3};
  const std::array places{0, 4, 8};
  MPI_Gatherv(me == 0 ? MPI_IN_PLACE : out.data(), errs ? 2 : counts.at(me), MPI_INT, in.data(),
              counts.data(), places.data(), MPI_INT, 0, MPI_COMM_WORLD);
}

/// The twin's last rank receives as bytes.
void scatterv_type(bool errs) {
  const std::array counts{1, 2, 3};
  const std::array places{0, 4, 8};
  MPI_Datatype type = errs ? MPI_FLOAT : me == 2 ? MPI_BYTE : MPI_INT;
  MPI_Iscatterv(out.data(), counts.data(), places.data(), MPI_INT, in.data(),
                type == MPI_BYTE ? 12 : counts.at(me), type, 1, MPI_COMM_WORLD, &request);
  complete();
}

void allgatherv_type(bool errs) {
  const std::array counts{1, 2, 3};
  const std::array places{0, 4, 8};
  MPI_Allgatherv(out.data(), counts.at(me), errs ? MPI_FLOAT : MPI_INT, in.data(), counts.data(),
                 places.data(), MPI_INT, MPI_COMM_WORLD);
}

/// Each rank sends only to the next, until rank 2 changes one count in the second round.
void pass_on(std::size_t changed, int sent, int expected) {
  const std::array places{0, 4, 8};
  for (int round = 0; round < 2; ++round) {
    std::array<int, 3> sends{};
    std::array<int, 3> receives{};
    sends.at((me + 1) % 3) = receives.at((me + 2) % 3) = 2;
    sends.at(changed) += round * sent;
    receives.at(changed) += round * expected;
    MPI_Alltoallv(out.data(), sends.data(), places.data(), MPI_INT, in.data(), receives.data(),
                  places.data(), MPI_INT, MPI_COMM_WORLD);
  }
}

void unsent_part(bool errs) { pass_on(0, 0, errs ? 1 : 0); }
void unexpected_part(bool errs) { pass_on(1, errs ? 1 : 0, 0); }

/// The twin has equal signatures from different types.
void alltoallw_type(bool errs) {
  MPI_Datatype four = every_other_int();
  const std::array one_each{1, 1, 1};
  const std::array four_each{4, 4, 4};
  const std::array places{0, 32, 64};
  const std::array sent{four, four, four};
  const std::array received{MPI_INT, errs ? MPI_UNSIGNED : MPI_INT, MPI_INT};
  MPI_Alltoallw(out.data(), one_each.data(), places.data(), sent.data(), in.data(),
                four_each.data(), places.data(), received.data(), MPI_COMM_WORLD);
  MPI_Type_free(&four);
}

/// In the second dimension a rank is both of its own neighbours.
void neighbours_count(bool errs) {
  const std::array extents{3, 1};
  const std::array periods{0, 1};
  MPI_Comm grid = MPI_COMM_NULL;
  MPI_Cart_create(MPI_COMM_WORLD, 2, extents.data(), periods.data(), 0, &grid);
  MPI_Comm_set_name(grid, "the grid");
  const std::array sends{1, 2, 3, 4};
  const std::array receives{errs ? 3 : 2, 1, 4, 3};
  const std::array places{0, 4, 8, 12};
  MPI_Neighbor_alltoallv(out.data(), sends.data(), places.data(), MPI_INT, in.data(),
                         receives.data(), places.data(), MPI_INT, grid);
  MPI_Comm_free(&grid);
}

void persistent_root(bool errs) {
  MPI_Bcast_init(out.data(), 4, MPI_INT, errs ? 1 : 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
  MPI_Request_free(&request);
}

void creation(bool errs) {
  MPI_Comm made = MPI_COMM_NULL;
  errs ? MPI_Comm_split(MPI_COMM_WORLD, 0, 0, &made) : MPI_Comm_dup(MPI_COMM_WORLD, &made);
  MPI_Comm_free(&made);
}

void two_groups(bool errs) {
  MPI_Comm side = MPI_COMM_NULL;
  MPI_Comm both = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, me / 2, 0, &side);
  MPI_Intercomm_create(side, 0, MPI_COMM_WORLD, me == 2 ? 0 : 2, 0, &both);
  const int sent = me == 2 ? 1 : 2;
  MPI_Allgather(out.data(), sent, MPI_INT, in.data(), 3 - sent, MPI_INT, both);
  const std::array<int, 3> roots{MPI_ROOT, MPI_PROC_NULL, errs ? 1 : 0};
  MPI_Bcast(out.data(), 4, MPI_INT, roots.at(static_cast<std::size_t>(me)), both);
}

void extra_collective(bool errs) {
  if (errs) MPI_Barrier(MPI_COMM_WORLD);
}

/// A short non-blocking broadcast's root waits for nobody.
void lone_collective(bool errs) {
  MPI_Comm copy = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &copy);
  MPI_Comm_set_name(copy, "the copy");
  if (!errs) return;
  MPI_Ibcast(out.data(), 4, MPI_INT, 2, copy, &request);
  complete();
}

void isend_source(bool errs) {
  if (me == 0) receive_ints();
  if (me != 2) return;
  MPI_Datatype type = every_other_int();
  MPI_Isend(out.data(), 1, type, 0, 5, MPI_COMM_WORLD, &request);
  MPI_Type_free(&type);
  ++out[errs ? 6 : 5];  // the twin's is in a gap
  complete();
}

void persistent_source(bool errs) {
  if (me == 2) MPI_Send_init(out.data(), long_count, MPI_INT, 0, 5, MPI_COMM_WORLD, &request);
  for (int round = 0; round < 2; ++round) {
    if (me == 0) receive_ints(long_count);
    if (me != 2) continue;
    ++out.back();
    MPI_Start(&request);
    if (errs && round == 1) ++out.back();
    complete();
  }
  if (me == 2) MPI_Request_free(&request);
}

void unmapped_source(bool errs) {
  if (me == 0) receive_ints();
  if (me != 2) return;
  void* const page = mmap(nullptr, 16, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  MPI_Isend(page, 4, MPI_INT, 0, 5, MPI_COMM_WORLD, &request);
  // The twin learns of completion without ending the request.
  for (int done = errs ? 1 : 0; done == 0;)
    MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE);
  munmap(page, 16);
  complete();
}

void collective_source(bool errs) {
  MPI_Ialltoall(out.data(), 1, MPI_INT, in.data(), 1, MPI_INT, MPI_COMM_WORLD, &request);
  ++out[errs ? 1 : 3];
  complete();
}

void send_four(bool errs) {
  MPI_Send(out.data(), 4, errs ? MPI_FLOAT : MPI_INT, 0, 5, MPI_COMM_WORLD);
}

void recv_type(bool errs) {
  // Enough for a lane, where there can be one.
  for (int round = 0; round < 100; ++round) {
    if (me == 2) send_four(errs && round == 99);
    if (me == 0) receive_ints(8);
  }
}

void irecv_type(bool errs) {
  if (me == 0)
    MPI_Irecv(in.data(), long_count, MPI_INT, MPI_ANY_SOURCE, 5, MPI_COMM_WORLD, &request);
  MPI_Barrier(MPI_COMM_WORLD);
  if (me == 2)
    MPI_Send(out.data(), long_count, errs ? MPI_UNSIGNED : MPI_BYTE, 0, 5, MPI_COMM_WORLD);
  complete();
}

/// The twin's message ends within the receive's second element.
void persistent_type(bool errs) {
  if (me == 2) {
    MPI_Datatype pair = errs ? record_of(MPI_FLOAT, MPI_INT) : record_of(MPI_INT, MPI_FLOAT);
    MPI_Datatype pair_and_int = MPI_DATATYPE_NULL;
    const std::array lengths{1, 1};
    const std::array<MPI_Aint, 2> places{0, 16};
    const std::array types{pair, MPI_INT};
    MPI_Type_create_struct(2, lengths.data(), places.data(), types.data(), &pair_and_int);
    MPI_Type_commit(&pair_and_int);
    MPI_Ssend(out.data(), 1, pair_and_int, 0, 5, MPI_COMM_WORLD);
    MPI_Type_free(&pair_and_int);
    MPI_Type_free(&pair);
  } else if (me == 0) {
    MPI_Datatype pair = record_of(MPI_INT, MPI_FLOAT);
    MPI_Recv_init(in.data(), 2, pair, 2, 5, MPI_COMM_WORLD, &request);
    MPI_Type_free(&pair);
    MPI_Start(&request);
    complete();
    MPI_Request_free(&request);
  }
}

void mrecv_type(bool errs) {
  if (me == 2) send_four(errs);
  if (me != 0) return;
  MPI_Message message = MPI_MESSAGE_NULL;
  MPI_Mprobe(2, 5, MPI_COMM_WORLD, &message, MPI_STATUS_IGNORE);
  MPI_Datatype type = every_other_int();
  MPI_Mrecv(in.data(), 1, type, &message, MPI_STATUS_IGNORE);
  MPI_Type_free(&type);
}

void exchange_type(bool errs) {
  MPI_Isendrecv(out.data(), long_count, MPI_INT, (me + 1) % 3, 5, in.data(), long_count,
                errs ? MPI_FLOAT : MPI_INT, (me + 2) % 3, 5, MPI_COMM_WORLD, &request);
  complete();
}

void partitioned_type(bool errs) {
  if (me == 1) return;
  if (me == 2) {
    MPI_Psend_init(out.data(), 2, 2, errs ? MPI_FLOAT : MPI_INT, 0, 5, MPI_COMM_WORLD,
                   MPI_INFO_NULL, &request);
  } else {
    MPI_Precv_init(in.data(), 4, 1, MPI_INT, 2, 5, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
  }
  MPI_Start(&request);
  if (me == 2) MPI_Pready_range(0, 1, request);
  complete();
  MPI_Request_free(&request);
}

void leaked_request(bool errs) {
  MPI_Irecv(in.data(), 4, MPI_INT, 1, 9, MPI_COMM_WORLD, &request);
  if (errs) return;
  MPI_Cancel(&request);
  complete();
}

void unreceived_message(bool errs) {
  if (errs) send_four(false);
}

void spare_room(bool errs) {
  MPI_Allgather(out.data(), 1, MPI_INT, in.data(), errs ? 2 : 1, MPI_INT, MPI_COMM_SELF);
}

void aliased_part(bool errs) {
  MPI_Allgather(errs ? &in[me] : MPI_IN_PLACE, 1, MPI_INT, in.data(), 1, MPI_INT, MPI_COMM_WORLD);
}

void packed_as(bool errs) {
  MPI_Aint size = 0;
  MPI_Pack_external_size(errs ? "native" : "external32", 1, MPI_INT, &size);
}

MPI_Win small_window(MPI_Info info = MPI_INFO_NULL) {
  void* base = nullptr;
  MPI_Win win = MPI_WIN_NULL;
  MPI_Win_allocate(8, 1, info, MPI_COMM_WORLD, static_cast<void*>(&base), &win);
  return win;
}

/// Rank 0 is locked while `act` runs.
template <class Act>
void under_lock(Act act) {
  MPI_Win win = small_window();
  MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, win);
  act(win);
  MPI_Win_unlock(0, win);
  MPI_Win_free(&win);
}

void summed_bytes(bool errs) {
  under_lock([errs](MPI_Win win) {
    MPI_Accumulate(out.data(), 1, MPI_BYTE, 0, 0, 1, MPI_BYTE, errs ? MPI_SUM : MPI_BOR, win);
  });
}

void unlocked_flush(bool errs) {
  under_lock([errs](MPI_Win win) { MPI_Win_flush(errs ? 1 : 0, win); });
}

void fenced_request(bool errs) {
  MPI_Win win = small_window();
  MPI_Win_fence(0, win);
  MPI_Rget(in.data(), 1, MPI_INT, errs ? 0 : MPI_PROC_NULL, 0, 1, MPI_INT, win, &request);
  complete();
  MPI_Win_fence(0, win);
  MPI_Win_free(&win);
}

void broken_promise(bool errs) {
  MPI_Info info = MPI_INFO_NULL;
  MPI_Info_create(&info);
  MPI_Info_set(info, "no_locks", errs ? "true" : "false");
  MPI_Win win = small_window(info);
  MPI_Info_free(&info);
  MPI_Win_lock(MPI_LOCK_SHARED, me, 0, win);
  MPI_Win_unlock(me, win);
  MPI_Win_free(&win);
}

}  // namespace

Scenarios mpi_scenarios() {
  return {
      {"order", order},
      {"root", root},
      {"operation", operation},
      {"count", count},
      {"collective_type", collective_type},
      {"shares", shares},
      {"gatherv_count", gatherv_count},
      {"scatterv_type", scatterv_type},
      {"allgatherv_type", allgatherv_type},
      {"unsent_part", unsent_part},
      {"unexpected_part", unexpected_part},
      {"alltoallw_type", alltoallw_type},
      {"neighbours_count", neighbours_count},
      {"persistent_root", persistent_root},
      {"creation", creation},
      {"two_groups", two_groups},
      {"extra_collective", extra_collective},
      {"lone_collective", lone_collective},
      {"isend_source", isend_source},
      {"persistent_source", persistent_source},
      {"unmapped_source", unmapped_source},
      {"collective_source", collective_source},
      {"recv_type", recv_type},
      {"irecv_type", irecv_type},
      {"persistent_type", persistent_type},
      {"mrecv_type", mrecv_type},
      {"exchange_type", exchange_type},
      {"spare_room", spare_room},
      {"aliased_part", aliased_part},
      {"packed_as", packed_as},
      {"summed_bytes", summed_bytes},
      {"unlocked_flush", unlocked_flush},
      {"fenced_request", fenced_request},
      {"broken_promise", broken_promise},
      {"partitioned_type", partitioned_type},
      {"leaked_request", leaked_request},
      {"unreceived_message", unreceived_message},
  };
}

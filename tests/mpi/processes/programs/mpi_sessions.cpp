#include <shmem.h>

#include <thread>

#include "exercise.hpp"

namespace {

using namespace exercise;

MPI_Session new_session(MPI_Errhandler handler = MPI_ERRORS_ARE_FATAL) {
  MPI_Session session = MPI_SESSION_NULL;
  MPI_Session_init(MPI_INFO_NULL, handler, &session);
  return session;
}

MPI_Group whole_job(MPI_Session session) {
  MPI_Group group = MPI_GROUP_NULL;
  MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
  return group;
}

/// Every second rank, from `first`.
MPI_Group half_of_job(MPI_Session session, int first) {
  MPI_Group all = whole_job(session);
  int range[1][3] = {{first, 0, 2}};
  MPI_Group_size(all, &range[0][1]);
  --range[0][1];
  MPI_Group half = MPI_GROUP_NULL;
  MPI_Group_range_incl(all, 1, range, &half);
  MPI_Group_free(&all);
  return half;
}

MPI_Comm communicator_of(MPI_Group group, const char* tag = "test") {
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_create_from_group(group, tag, MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
  MPI_Group_free(&group);
  return comm;
}

int announced_rank() {
  const char* const rank = std::getenv("PMIX_RANK");
  return rank != nullptr ? std::stoi(rank) : 0;
}

void use_once(const char* tag) {
  MPI_Session session = new_session();
  MPI_Comm comm = communicator_of(whole_job(session), tag);
  messages(comm);
  MPI_Comm_free(&comm);
  MPI_Session_finalize(&session);
  REQUIRE(session == MPI_SESSION_NULL);
}

void alone() {
  MPI_Session session = new_session();
  MPI_Comm comm = communicator_of(whole_job(session));
  everything(comm);
  MPI_Comm_disconnect(&comm);
  MPI_Session_finalize(&session);
}

void in_turn() {
  for (int round = 0; round < 5; ++round) use_once("turn");
  int is_initialized = 1;
  MPI_Initialized(&is_initialized);
  REQUIRE(is_initialized == 0);
}

void at_once() {
  std::vector<std::jthread> threads;
  for (const char* tag : {"a", "b", "c"}) threads.emplace_back(use_once, tag);
}

/// The odd ranks never call MPI.
void subset() {
  if (announced_rank() % 2 != 0) return;
  MPI_Session session = new_session();
  MPI_Comm comm = communicator_of(half_of_job(session, 0));
  REQUIRE(rank_in(comm) == announced_rank() / 2);
  everything(comm);
  MPI_Comm_free(&comm);
  MPI_Session_finalize(&session);
}

void halves() {
  MPI_Session session = new_session();
  const int parity = announced_rank() % 2;
  MPI_Group own = half_of_job(session, parity);
  MPI_Group other = half_of_job(session, 1 - parity);
  MPI_Comm inter = MPI_COMM_NULL;
  MPI_Intercomm_create_from_groups(own, 0, other, 0, "halves", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL,
                                   &inter);
  MPI_Comm merged = MPI_COMM_NULL;
  MPI_Intercomm_merge(inter, parity, &merged);
  everything(merged);
  for (MPI_Comm* comm : {&merged, &inter}) MPI_Comm_free(comm);
  for (MPI_Group* group : {&own, &other}) MPI_Group_free(group);
  MPI_Session_finalize(&session);
}

/// A message of the session's is under way throughout the life of MPI_COMM_WORLD.
void around_world() {
  MPI_Session session = new_session();
  MPI_Comm comm = communicator_of(whole_job(session));
  const std::vector<int> own(100000, 7);
  std::vector<int> got(own.size());
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Isend(own.data(), 100000, MPI_INT, (rank_in(comm) + 1) % size_of(comm), 0, comm, &request);
  MPI_Init(nullptr, nullptr);
  everything(MPI_COMM_WORLD);
  MPI_Finalize();
  MPI_Recv(got.data(), 100000, MPI_INT, MPI_ANY_SOURCE, 0, comm, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  REQUIRE(got == own);
  messages(comm);
  MPI_Comm_free(&comm);
  MPI_Session_finalize(&session);
}

void after_world() {
  MPI_Init(nullptr, nullptr);
  messages(MPI_COMM_WORLD);
  MPI_Finalize();
  alone();
}

void inside_world() {
  MPI_Init(nullptr, nullptr);
  use_once("inside");
  MPI_Finalize();
  use_once("behind");
}

void with_openshmem() {
  use_once("before");
  for (int round = 0; round < 2; ++round) {
    shmem_init();
    auto* const cell = static_cast<int*>(shmem_calloc(1, sizeof(int)));
    shmem_int_atomic_inc(cell, 0);
    use_once("between");
    shmem_barrier_all();
    REQUIRE(shmem_int_g(cell, 0) == shmem_n_pes());
    shmem_finalize();
  }
}

std::string value_in(MPI_Info info, const char* key) {
  std::array<char, 64> value{};
  int length = value.size();
  int found = 0;
  MPI_Info_get_string(info, key, &length, value.data(), &found);
  MPI_Info_free(&info);
  return value.data();
}

void sets() {
  MPI_Session session = new_session();
  int count = 0;
  MPI_Session_get_num_psets(session, MPI_INFO_NULL, &count);
  for (int index = 0; index < count; ++index) {
    int length = 0;
    MPI_Session_get_nth_pset(session, MPI_INFO_NULL, index, &length, nullptr);
    std::vector<char> name(length);
    MPI_Session_get_nth_pset(session, MPI_INFO_NULL, index, &length, name.data());
    MPI_Info info = MPI_INFO_NULL;
    MPI_Session_get_pset_info(session, name.data(), &info);
    const std::string size = value_in(info, "mpi_size");
    if (announced_rank() == 0) std::printf("%s %s\n", name.data(), size.c_str());
  }
  MPI_Info info = MPI_INFO_NULL;
  MPI_Session_get_info(session, &info);
  REQUIRE(value_in(info, "thread_level") == "MPI_THREAD_MULTIPLE");

  MPI_Comm comm = communicator_of(whole_job(session));
  MPI_Info_create(&info);
  for (const auto& [name, size] :
       {std::pair("mpi://SELF", 1), {"mpi://WORLD", size_of(comm)}, {"none", 0}}) {
    MPI_Info_set(info, "mpi_pset_name", name);
    MPI_Comm part = MPI_COMM_NULL;
    MPI_Comm_split_type(comm, MPI_COMM_TYPE_RESOURCE_GUIDED, 0, info, &part);
    REQUIRE(size == (part != MPI_COMM_NULL ? size_of(part) : 0));
    if (part != MPI_COMM_NULL) MPI_Comm_free(&part);
  }
  MPI_Info_free(&info);
  MPI_Comm_free(&comm);
  MPI_Session_finalize(&session);
}

std::vector<int> classes_handled;

// NOLINTNEXTLINE(cert-dcl50-cpp, readability-non-const-parameter): the standard's shape
void note_error(MPI_Session* /*session*/, int* code, ...) {
  classes_handled.push_back(class_of(*code));
}

void errors() {
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_Session_create_errhandler(note_error, &handler);
  REQUIRE(MPI_Session_init(MPI_INFO_NULL, handler, nullptr) != MPI_SUCCESS);
  MPI_Info info = MPI_INFO_NULL;
  MPI_Info_create(&info);
  MPI_Info_set(info, "thread_level", "many");
  MPI_Session session = MPI_SESSION_NULL;
  REQUIRE(class_of(MPI_Session_init(info, MPI_ERRORS_RETURN, &session)) == MPI_ERR_ARG);
  MPI_Info_free(&info);
  session = new_session(handler);
  MPI_Group group = MPI_GROUP_EMPTY;
  MPI_Group_from_session_pset(session, "mpi://NOBODY", &group);
  REQUIRE(group == MPI_GROUP_NULL);
  group = whole_job(session);
  const int absent = 99;
  MPI_Group made = MPI_GROUP_NULL;
  MPI_Group_incl(group, 1, &absent, &made);
  MPI_Session_call_errhandler(session, MPI_ERR_IO);
  REQUIRE(classes_handled ==
          (std::vector<int>{MPI_ERR_ARG, MPI_ERR_ARG, MPI_ERR_RANK, MPI_ERR_IO}));

  MPI_Session_set_errhandler(session, MPI_ERRORS_RETURN);
  MPI_Errhandler_free(&handler);
  MPI_Session_get_errhandler(session, &handler);
  REQUIRE(handler == MPI_ERRORS_RETURN);
  MPI_Group_free(&group);
  MPI_Session_finalize(&session);
}

void buffers() {
  MPI_Session session = new_session();
  MPI_Comm first = communicator_of(whole_job(session));
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_dup(first, &comm);
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  std::vector<char> data(100000, 'x');
  std::vector<char> room(data.size() + MPI_BSEND_OVERHEAD);
  const auto send = [&] {
    return MPI_Bsend(data.data(), 100000, MPI_CHAR, rank_in(comm), 0, comm);
  };
  REQUIRE(class_of(send()) == MPI_ERR_BUFFER);
  MPI_Session_attach_buffer(session, room.data(), static_cast<int>(room.size()));
  REQUIRE(send() == MPI_SUCCESS);
  MPI_Request flush = MPI_REQUEST_NULL;
  MPI_Session_iflush_buffer(session, &flush);
  int is_flushed = 1;
  MPI_Test(&flush, &is_flushed, MPI_STATUS_IGNORE);
  REQUIRE(is_flushed == 0);
  MPI_Recv(data.data(), 100000, MPI_CHAR, rank_in(comm), 0, comm, MPI_STATUS_IGNORE);
  MPI_Wait(&flush, MPI_STATUS_IGNORE);
  void* address = nullptr;
  MPI_Count large_size = 0;
  MPI_Session_detach_buffer_c(session, static_cast<void*>(&address), &large_size);
  REQUIRE(address == room.data() && large_size == std::ssize(room));
  MPI_Session_attach_buffer_c(session, room.data(), 10);
  REQUIRE(class_of(send()) == MPI_ERR_BUFFER);
  REQUIRE(MPI_Session_flush_buffer(session) == MPI_SUCCESS);
  int size = 0;
  MPI_Session_detach_buffer(session, static_cast<void*>(&address), &size);
  REQUIRE(size == 10);
  for (MPI_Comm* each : {&comm, &first}) MPI_Comm_free(each);
  MPI_Session_finalize(&session);
}

void world_without_init() {
  new_session();
  MPI_Barrier(MPI_COMM_WORLD);
}

void deadlock() {
  MPI_Comm comm = communicator_of(whole_job(new_session()));
  MPI_Recv(nullptr, 0, MPI_INT, 1 - rank_in(comm), 0, comm, MPI_STATUS_IGNORE);
}

/// Only some ranks have called MPI_Init when they start the duplicate.
void duplicate_across_init() {
  MPI_Session session = new_session();
  MPI_Comm comm = communicator_of(whole_job(session));
  MPI_Comm copy = MPI_COMM_NULL;
  MPI_Request request = MPI_REQUEST_NULL;
  if (rank_in(comm) % 2 == 0) MPI_Comm_idup(comm, &copy, &request);
  MPI_Init(nullptr, nullptr);
  if (rank_in(comm) % 2 != 0) MPI_Comm_idup(comm, &copy, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  messages(copy);
  MPI_Finalize();
  MPI_Session_finalize(&session);
}

void absent_member() {
  if (announced_rank() == 0) communicator_of(whole_job(new_session()));
}

}  // namespace

int main(int argc, char** argv) {
  return testing_support::play({{"alone", alone},
                                {"in_turn", in_turn},
                                {"at_once", at_once},
                                {"subset", subset},
                                {"halves", halves},
                                {"around_world", around_world},
                                {"after_world", after_world},
                                {"inside_world", inside_world},
                                {"with_openshmem", with_openshmem},
                                {"deadlock", deadlock},
                                {"duplicate_across_init", duplicate_across_init},
                                {"sets", sets},
                                {"errors", errors},
                                {"buffers", buffers},
                                {"world_without_init", world_without_init},
                                {"absent_member", absent_member}},
                               argc, argv);
}

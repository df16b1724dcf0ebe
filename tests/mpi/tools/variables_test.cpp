// Performance variables.
#include <atomic>
#include <thread>

#include "mpi/tools/tool.hpp"
#include "support/folders.hpp"

namespace mpi_test {
namespace {

constexpr int counter_class = MPI_T_PVAR_CLASS_COUNTER;
constexpr int aggregate_class = MPI_T_PVAR_CLASS_AGGREGATE;
constexpr int level_class = MPI_T_PVAR_CLASS_LEVEL;

/// A handle in a session of its own, unless it is given one.
struct Watched {
  Watched(const char* name, int variable_class, MPI_Comm comm = MPI_COMM_NULL,
          MPI_T_pvar_session shared = MPI_T_PVAR_SESSION_NULL)
      : session(shared) {
    if (session == MPI_T_PVAR_SESSION_NULL) MPI_T_pvar_session_create(&session);
    EXPECT_EQ(MPI_T_pvar_get_index(name, variable_class, &index), MPI_SUCCESS) << name;
    EXPECT_EQ(MPI_T_pvar_handle_alloc(session, index, &comm, &handle, &count), MPI_SUCCESS);
  }

  int start() const { return MPI_T_pvar_start(session, handle); }
  int stop() const { return MPI_T_pvar_stop(session, handle); }

  template <class Number = unsigned long long>
  std::vector<Number> values() const {
    std::vector<Number> numbers(static_cast<std::size_t>(count), 12345);
    EXPECT_EQ(MPI_T_pvar_read(session, handle, numbers.data()), MPI_SUCCESS);
    return numbers;
  }
  unsigned long long value() const { return values().at(0); }

  MPI_T_pvar_session session;
  MPI_T_pvar_handle handle = MPI_T_PVAR_HANDLE_NULL;
  int index = -1;
  int count = 0;
};

using ToolVariables = Tool;

TEST_F(ToolVariables, EachIsFoundByItsNameAndCanBeRead) {
  int total = 0;
  MPI_T_pvar_get_num(&total);
  EXPECT_GT(total, 50);
  for (int index = 0; index < total; ++index) {
    ToolText name;
    int variable_class = 0;
    MPI_Datatype datatype = MPI_DATATYPE_NULL;
    int is_continuous = -1;
    MPI_T_pvar_get_info(index, name.data(), &name.length, nullptr, &variable_class, &datatype,
                        nullptr, nullptr, nullptr, nullptr, nullptr, &is_continuous, nullptr);
    const Watched variable(name.data(), variable_class, MPI_COMM_SELF);
    EXPECT_EQ(variable.index, index);
    EXPECT_EQ(datatype,
              variable_class == MPI_T_PVAR_CLASS_TIMER ? MPI_DOUBLE : MPI_UNSIGNED_LONG_LONG);
    // A level also sees what a faster rank has sent meanwhile.
    EXPECT_THAT(variable.values(), testing::Each(testing::Le(is_continuous ? 4096 : 0)))
        << name.text();
    EXPECT_EQ(variable.start(), is_continuous ? MPI_T_ERR_PVAR_NO_STARTSTOP : 0);
  }
}

TEST_F(ToolVariables, ACounterRunsOnlyWhileStartedAndSessionsAreApart) {
  const Watched early("message_count", counter_class);
  const Watched late("message_count", counter_class);
  pass(8);
  EXPECT_EQ(early.value(), 0);
  early.start();
  pass(8);
  early.start();
  late.start();
  pass(8);
  early.stop();
  pass(8);
  EXPECT_EQ(early.value(), 2);
  early.start();
  MPI_T_pvar_reset(late.session, late.handle);
  pass(8);
  EXPECT_EQ(early.value(), 3);
  unsigned long long number = 0;
  EXPECT_EQ(MPI_T_pvar_readreset(late.session, late.handle, &number), MPI_SUCCESS);
  EXPECT_EQ(number, 1);
  EXPECT_EQ(late.value(), 0);
  number = 100;
  EXPECT_EQ(MPI_T_pvar_write(early.session, early.handle, &number), MPI_SUCCESS);
  pass(8);
  EXPECT_EQ(early.value(), 101);
}

TEST_F(ToolVariables, AllHandlesAreStartedStoppedAndResetAtOnce) {
  const Watched level("posted_receives", level_class);
  MPI_T_pvar_session session = level.session;
  const Watched bytes("message_bytes", aggregate_class, MPI_COMM_NULL, session);
  const Watched sizes("message_count_by_size", counter_class, MPI_COMM_NULL, session);
  const Watched peers("message_bytes_by_peer", aggregate_class, MPI_COMM_NULL, session);
  EXPECT_EQ(MPI_T_pvar_start(session, MPI_T_PVAR_ALL_HANDLES), MPI_SUCCESS);
  pass(16);
  pass(1 << 20);
  EXPECT_EQ(MPI_T_pvar_stop(session, MPI_T_PVAR_ALL_HANDLES), MPI_SUCCESS);
  pass(16);
  EXPECT_EQ(bytes.value(), 16 + (1 << 20));
  EXPECT_THAT(sizes.values(),
              testing::ElementsAre(0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0));
  EXPECT_EQ(peers.values().at(static_cast<std::size_t>(next)), bytes.value());
  EXPECT_EQ(MPI_T_pvar_reset(session, MPI_T_PVAR_ALL_HANDLES), MPI_SUCCESS);
  EXPECT_THAT(peers.values(), testing::Each(0));
}

TEST_F(ToolVariables, CountsCollectivesAndWindowsAndTheirPaths) {
  const Watched reductions("collective_bytes", aggregate_class);
  const Watched accesses("window_bytes", aggregate_class);
  const Watched direct("path_direct_bytes", aggregate_class);
  int* memory = nullptr;
  MPI_Win window = MPI_WIN_NULL;
  MPI_Win_allocate(12, 4, MPI_INFO_NULL, MPI_COMM_SELF, &memory, &window);
  MPI_Win_lock_all(0, window);
  for (const Watched* each : {&reductions, &accesses, &direct}) each->start();
  std::array numbers{1, 2, 3};
  MPI_Put(numbers.data(), 3, MPI_INT, 0, 0, 3, MPI_INT, window);
  MPI_Win_unlock_all(window);
  EXPECT_EQ(accesses.value(), 12);
  EXPECT_EQ(direct.value(), 12);
  MPI_Allreduce(MPI_IN_PLACE, numbers.data(), 2, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  EXPECT_GE(reductions.value(), 8);  // checks add collectives of their own
  MPI_Win_free(&window);
}

TEST_F(ToolVariables, CountsAndTimesFiles) {
  const Watched written("file_write_bytes", aggregate_class);
  const Watched reads("file_read_count", counter_class);
  const Watched time("file_write_time", MPI_T_PVAR_CLASS_TIMER);
  for (const Watched* each : {&written, &reads, &time}) each->start();
  const testing_support::ScratchFolder folder;
  MPI_File file = MPI_FILE_NULL;
  MPI_File_open(MPI_COMM_SELF, (folder.path() / "data").c_str(), MPI_MODE_CREATE | MPI_MODE_RDWR,
                MPI_INFO_NULL, &file);
  const double before = MPI_Wtime();
  MPI_File_write_at(file, 0, "hello", 5, MPI_CHAR, MPI_STATUS_IGNORE);
  const double taken = MPI_Wtime() - before;
  MPI_File_close(&file);
  EXPECT_EQ(written.value(), 5);
  EXPECT_EQ(reads.value(), 0);
  EXPECT_LE(time.values<double>().at(0), taken + 1e-6);
  double seconds = 1.5;
  MPI_T_pvar_write(time.session, time.handle, &seconds);
  EXPECT_EQ(time.values<double>().at(0), 1.5);
  seconds = -1;
  EXPECT_EQ(MPI_T_pvar_write(time.session, time.handle, &seconds), MPI_T_ERR_INVALID);
}

TEST_F(ToolVariables, LevelsFollowTheQueuesOfTheProcessAndOfACommunicator) {
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  const std::array levels{Watched("posted_receives", level_class),
                          Watched("comm_posted_receives", level_class, comm),
                          Watched("unexpected_messages", level_class),
                          Watched("comm_unexpected_messages", level_class, comm)};
  const auto read = [&] {
    return std::array{levels[0].value(), levels[1].value(), levels[2].value(), levels[3].value()};
  };
  std::array<MPI_Request, 6> requests{};
  MPI_Irecv(nullptr, 0, MPI_INT, previous, 1, comm, &requests[0]);
  MPI_Irecv(nullptr, 0, MPI_INT, MPI_ANY_SOURCE, 2, comm, &requests[1]);
  MPI_Irecv(nullptr, 0, MPI_INT, previous, 1, MPI_COMM_WORLD, &requests[2]);
  MPI_Isend(nullptr, 0, MPI_INT, next, 3, comm, &requests[3]);
  MPI_Isend(nullptr, 0, MPI_INT, next, 3, MPI_COMM_WORLD, &requests[4]);
  MPI_Isend(nullptr, 0, MPI_INT, next, 4, MPI_COMM_WORLD, &requests[5]);
  MPI_Probe(previous, 3, comm, MPI_STATUS_IGNORE);
  MPI_Probe(previous, 4, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  EXPECT_THAT(read(), testing::ElementsAre(3, 2, 3, 1));
  MPI_Barrier(comm);
  MPI_Send(nullptr, 0, MPI_INT, next, 1, comm);
  MPI_Send(nullptr, 0, MPI_INT, next, 2, comm);
  MPI_Send(nullptr, 0, MPI_INT, next, 1, MPI_COMM_WORLD);
  MPI_Recv(nullptr, 0, MPI_INT, previous, 3, comm, MPI_STATUS_IGNORE);
  for (const int tag : {3, 4})
    MPI_Recv(nullptr, 0, MPI_INT, previous, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Waitall(6, requests.data(), MPI_STATUSES_IGNORE);
  MPI_Comm_free(&comm);
  EXPECT_THAT(read(), testing::Each(0));
}

TEST_F(ToolVariables, RefusesWhatAVariableOrHandleDoesNotAllow) {
  Watched level("comm_posted_receives", level_class, MPI_COMM_WORLD);
  Watched other("wait_count", counter_class);
  unsigned long long number = 0;
  EXPECT_EQ(level.stop(), MPI_T_ERR_PVAR_NO_STARTSTOP);
  EXPECT_EQ(MPI_T_pvar_reset(level.session, level.handle), MPI_T_ERR_PVAR_NO_WRITE);
  EXPECT_EQ(MPI_T_pvar_write(level.session, level.handle, &number), MPI_T_ERR_PVAR_NO_WRITE);
  EXPECT_EQ(MPI_T_pvar_readreset(level.session, level.handle, &number), MPI_T_ERR_PVAR_NO_ATOMIC);
  EXPECT_EQ(MPI_T_pvar_read(level.session, other.handle, &number), MPI_T_ERR_INVALID_HANDLE);
  EXPECT_EQ(MPI_T_pvar_read(level.session, MPI_T_PVAR_ALL_HANDLES, &number),
            MPI_T_ERR_INVALID_HANDLE);
  MPI_Comm none = MPI_COMM_NULL;
  MPI_T_pvar_handle handle = level.handle;
  EXPECT_EQ(MPI_T_pvar_handle_alloc(level.session, level.index, &none, &handle, &level.count),
            MPI_T_ERR_INVALID);
  EXPECT_EQ(MPI_T_pvar_handle_free(level.session, &handle), MPI_SUCCESS);
  EXPECT_EQ(handle, MPI_T_PVAR_HANDLE_NULL);
  EXPECT_EQ(level.start(), MPI_T_ERR_INVALID_HANDLE);
  MPI_T_pvar_session session = other.session;
  EXPECT_EQ(MPI_T_pvar_session_free(&session), MPI_SUCCESS);
  EXPECT_EQ(session, MPI_T_PVAR_SESSION_NULL);
  EXPECT_EQ(other.start(), MPI_T_ERR_INVALID_SESSION);
}

TEST_F(ToolVariables, AThreadThatReadsAndResetsLosesNoCount) {
  const Watched messages("message_count", counter_class);
  const Watched posted("posted_receives", level_class);
  messages.start();
  std::atomic<bool> is_over = false;
  unsigned long long sum = 0;
  std::thread sampler([&] {
    for (; !is_over; std::this_thread::yield()) {
      unsigned long long number = 0;
      MPI_T_pvar_readreset(messages.session, messages.handle, &number);
      sum += number;
      EXPECT_LE(posted.value(), 1);
    }
  });
  for (int round = 0; round < 100; ++round) pass(8);
  is_over = true;
  sampler.join();
  EXPECT_EQ(sum + messages.value(), 100);
}

}  // namespace
}  // namespace mpi_test

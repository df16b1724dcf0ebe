// Events, their callbacks and their source.
#include "mpi/tools/tool.hpp"
#include "support/checked.hpp"

namespace mpi_test {
namespace {

using EventValues = std::array<MPI_Count, 3>;

/// Registers for an event, and notes all that it is told.
struct Listening {
  explicit Listening(const char* name, MPI_T_cb_safety safety = MPI_T_CB_REQUIRE_THREAD_SAFE) {
    int index = -1;
    EXPECT_EQ(MPI_T_event_get_index(name, &index), MPI_SUCCESS);
    EXPECT_EQ(MPI_T_event_handle_alloc(index, nullptr, MPI_INFO_NULL, &handle), MPI_SUCCESS);
    EXPECT_EQ(MPI_T_event_register_callback(handle, safety, MPI_INFO_NULL, this, on_event),
              MPI_SUCCESS);
    EXPECT_EQ(MPI_T_event_set_dropped_handler(handle, on_drop), MPI_SUCCESS);
  }
  ~Listening() {
    if (frees == 0) end();
  }
  Listening(const Listening&) = delete;
  Listening& operator=(const Listening&) = delete;

  void end() { EXPECT_EQ(MPI_T_event_handle_free(handle, this, on_free), MPI_SUCCESS); }

  static void on_event(MPI_T_event_instance instance, MPI_T_event_registration registration,
                       MPI_T_cb_safety safety, void* data) {
    auto& self = *static_cast<Listening*>(data);
    EXPECT_EQ(registration, self.handle);
    EXPECT_EQ(self.frees, 0);
    EventValues& values = self.events.emplace_back(EventValues{-1, -1, -1});
    EXPECT_EQ(MPI_T_event_copy(instance, values.data()), MPI_SUCCESS);
    MPI_Count first = -1;
    EXPECT_EQ(MPI_T_event_read(instance, 0, &first), MPI_SUCCESS);
    EXPECT_EQ(first, values[0]);
    EXPECT_EQ(MPI_T_event_read(instance, 3, &first), MPI_T_ERR_INVALID_INDEX);
    int source = -1;
    MPI_T_event_get_source(instance, &source);
    EXPECT_EQ(source, 0);
    MPI_T_event_get_timestamp(instance, &self.times.emplace_back());
    self.last_instance = instance;
    self.last_safety = safety;
    if (self.ends_itself) self.end();
  }

  static void on_drop(MPI_Count count, MPI_T_event_registration /*registration*/, int /*source*/,
                      MPI_T_cb_safety /*safety*/, void* data) {
    static_cast<Listening*>(data)->dropped += count;
  }

  static void on_free(MPI_T_event_registration /*registration*/, MPI_T_cb_safety /*safety*/,
                      void* data) {
    ++static_cast<Listening*>(data)->frees;
  }

  MPI_T_event_registration handle = nullptr;
  bool ends_itself = false;
  std::vector<EventValues> events;
  std::vector<MPI_Count> times;
  MPI_T_event_instance last_instance = nullptr;
  MPI_T_cb_safety last_safety = MPI_T_CB_REQUIRE_ASYNC_SIGNAL_SAFE;
  MPI_Count dropped = 0;
  int frees = 0;
};

/// The first probe waits for the progress thread, which may be about to raise an event.
void poll_for_events() {
  int found = 0;
  for (int probe = 0; probe < 2; ++probe)
    MPI_Iprobe(0, 999, MPI_COMM_SELF, &found, MPI_STATUS_IGNORE);
}

MPI_Count source_time() {
  MPI_Count time = 0;
  EXPECT_EQ(MPI_T_source_get_timestamp(0, &time), MPI_SUCCESS);
  return time;
}

void expect_no_hints(MPI_Info& info) {
  int keys = -1;
  MPI_Info_get_nkeys(info, &keys);
  EXPECT_EQ(keys, 0);
  MPI_Info_free(&info);
}

using ToolEvents = Tool;

TEST_F(ToolEvents, TypesAndTheSourceDescribeThemselves) {
  std::array<MPI_Datatype, 3> datatypes{};
  std::array<MPI_Aint, 3> displacements{-1, -1, -1};
  int count = 2;
  MPI_T_enum elements = MPI_T_ENUM_NULL;
  MPI_Info info = MPI_INFO_NULL;
  ToolText name;
  MPI_T_event_get_info(0, name.data(), &name.length, nullptr, datatypes.data(),
                       displacements.data(), &count, &elements, &info, nullptr, nullptr, nullptr);
  EXPECT_EQ(name.text(), "message_sent");
  EXPECT_EQ(count, 3);
  EXPECT_THAT(datatypes, testing::ElementsAre(MPI_COUNT, MPI_COUNT, nullptr));
  EXPECT_THAT(displacements, testing::ElementsAre(0, 8, -1));
  EXPECT_THAT(items_of(elements), testing::ElementsAre("receiver", "tag", "bytes"));
  expect_no_hints(info);

  MPI_T_source_get_num(&count);
  EXPECT_EQ(count, 1);
  MPI_Count ticks = 0;
  MPI_T_source_get_info(0, nullptr, nullptr, nullptr, nullptr, nullptr, &ticks, nullptr, &info);
  expect_no_hints(info);
  const double before = MPI_Wtime();
  const double seconds = static_cast<double>(source_time()) / static_cast<double>(ticks);
  EXPECT_GE(seconds, before - 1e-6);
  EXPECT_LE(seconds, MPI_Wtime() + 1e-6);
  EXPECT_EQ(MPI_T_source_get_timestamp(1, &ticks), MPI_T_ERR_INVALID_INDEX);
}

TEST_F(ToolEvents, APollDeliversMessagesInOrderWithTheirTimes) {
  Listening tool("message_sent");
  const MPI_Count before = source_time();
  pass(8, 5);
  MPI_Barrier(MPI_COMM_WORLD);
  pass(100'000, 6);
  const MPI_Count after = source_time();
  poll_for_events();
  EXPECT_THAT(tool.events,
              testing::ElementsAre(EventValues{next, 5, 8}, EventValues{next, 6, 100'000}));
  EXPECT_TRUE(std::ranges::is_sorted(tool.times));
  EXPECT_THAT(tool.times, testing::Each(testing::AllOf(testing::Ge(before), testing::Le(after))));
  EXPECT_EQ(tool.last_safety, MPI_T_CB_REQUIRE_MPI_RESTRICTED);
  MPI_Count time = 0;
  EXPECT_EQ(MPI_T_event_get_timestamp(tool.last_instance, &time), MPI_T_ERR_INVALID_HANDLE);
  tool.end();
  pass(8);
  poll_for_events();
  EXPECT_EQ(tool.events.size(), 2);
  EXPECT_EQ(tool.frees, 1);
  EXPECT_EQ(MPI_T_event_handle_free(tool.handle, nullptr, nullptr), MPI_T_ERR_INVALID_HANDLE);
}

TEST_F(ToolEvents, ACallbackThatIsUnsafeInAPollHearsAtTheEndAndLearnsOfLosses) {
  Listening tool("message_sent", MPI_T_CB_REQUIRE_NONE);
  for (int round = 0; round < 4100; ++round) {
    MPI_Sendrecv(nullptr, 0, MPI_INT, 0, 0, nullptr, 0, MPI_INT, 0, 0, MPI_COMM_SELF,
                 MPI_STATUS_IGNORE);
  }
  poll_for_events();
  EXPECT_EQ(tool.events.size(), 0);
  tool.end();
  EXPECT_EQ(tool.events.size(), 4096);
  EXPECT_EQ(tool.dropped, 4);
  EXPECT_EQ(tool.last_safety, MPI_T_CB_REQUIRE_NONE);
}

TEST_F(ToolEvents, TheLowestSafeCallbackIsChosen) {
  Listening tool("message_sent", MPI_T_CB_REQUIRE_ASYNC_SIGNAL_SAFE);
  int calls = 0;
  const auto count_call = [](MPI_T_event_instance, MPI_T_event_registration, MPI_T_cb_safety,
                             void* data) { ++*static_cast<int*>(data); };
  MPI_T_event_register_callback(tool.handle, MPI_T_CB_REQUIRE_THREAD_SAFE, MPI_INFO_NULL, &calls,
                                count_call);
  pass(8);
  poll_for_events();
  MPI_T_event_register_callback(tool.handle, MPI_T_CB_REQUIRE_THREAD_SAFE, MPI_INFO_NULL, nullptr,
                                nullptr);
  pass(8);
  pass(8);
  poll_for_events();
  EXPECT_EQ(calls, 1);
  EXPECT_EQ(tool.events.size(), 2);
}

TEST_F(ToolEvents, ACallbackMayFreeItsRegistration) {
  Listening tool("message_sent");
  tool.ends_itself = true;
  pass(8);
  pass(8);
  poll_for_events();
  EXPECT_EQ(tool.events.size(), 1);
  EXPECT_EQ(tool.frees, 1);
}

TEST_F(ToolEvents, HintsAreCheckedAndIgnored) {
  const Listening tool("lane_given");
  constexpr MPI_T_cb_safety safety = MPI_T_CB_REQUIRE_THREAD_SAFE;
  MPI_Info info = MPI_INFO_NULL;
  EXPECT_EQ(MPI_T_event_handle_set_info(tool.handle, MPI_INFO_ENV), MPI_SUCCESS);
  EXPECT_EQ(MPI_T_event_handle_get_info(tool.handle, &info), MPI_SUCCESS);
  expect_no_hints(info);
  EXPECT_EQ(MPI_T_event_callback_set_info(tool.handle, safety, MPI_INFO_ENV), MPI_SUCCESS);
  EXPECT_EQ(MPI_T_event_callback_get_info(tool.handle, safety, &info), MPI_SUCCESS);
  expect_no_hints(info);
  EXPECT_EQ(MPI_T_event_handle_set_info(tool.handle, nullptr), MPI_T_ERR_INVALID);
  EXPECT_EQ(MPI_T_event_callback_get_info(tool.handle, MPI_T_cb_safety(1), &info),
            MPI_T_ERR_INVALID);
}

TEST_F(ToolEvents, TellsWhenUnexpectedMessagesOutgrowTheirBudget) {
  SKIP_UNDER_STRICT("no standard send is eager");
  Listening tool("budget_exceeded");
  MPI_Barrier(MPI_COMM_WORLD);
  std::array<char, 1000> data{};
  std::array<MPI_Request, 5> requests{};
  for (int tag = 0; tag < 5; ++tag)
    MPI_Isend(data.data(), 1000, MPI_CHAR, next, tag, MPI_COMM_WORLD,
              &requests.at(static_cast<std::size_t>(tag)));
  MPI_Probe(previous, 4, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  tool.end();
  EXPECT_THAT(tool.events,
              testing::ElementsAre(testing::ElementsAre(previous, testing::Gt(4096), -1)));
  std::array<char, 1000> room{};
  for (int tag = 0; tag < 5; ++tag)
    MPI_Recv(room.data(), 1000, MPI_CHAR, previous, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Waitall(5, requests.data(), MPI_STATUSES_IGNORE);
}

}  // namespace
}  // namespace mpi_test

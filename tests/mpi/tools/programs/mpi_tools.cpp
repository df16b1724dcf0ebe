// Uses the tool interface around MPI's start and end, in the way that its argument names, and
// prints what it learns.
#include <mpi.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <thread>

#include "settings/settings.hpp"

namespace {

void begin_tools() {
  int provided = 0;
  MPI_T_init_thread(MPI_THREAD_MULTIPLE, &provided);
}

MPI_T_cvar_handle setting_named(const char* name) {
  int index = 0;
  int count = 0;
  MPI_T_cvar_handle handle = MPI_T_CVAR_HANDLE_NULL;
  MPI_T_cvar_get_index(name, &index);
  MPI_T_cvar_handle_alloc(index, nullptr, &handle, &count);
  return handle;
}

template <class Value>
int write_setting(const char* name, const Value& value) {
  return MPI_T_cvar_write(setting_named(name), &value);
}

struct Variable {
  Variable(const char* name, int variable_class) {
    int index = 0;
    int count = 0;
    MPI_T_pvar_session_create(&session);
    MPI_T_pvar_get_index(name, variable_class, &index);
    code = MPI_T_pvar_handle_alloc(session, index, nullptr, &handle, &count);
    MPI_T_pvar_start(session, MPI_T_PVAR_ALL_HANDLES);
  }

  void print() const {
    unsigned long long value = 0;
    const int result = code != MPI_SUCCESS ? code : MPI_T_pvar_read(session, handle, &value);
    result == MPI_SUCCESS ? std::printf("%llu ", value) : std::printf("error %d ", result);
  }

  MPI_T_pvar_session session = MPI_T_PVAR_SESSION_NULL;
  MPI_T_pvar_handle handle = MPI_T_PVAR_HANDLE_NULL;
  int code;
};

void send_to_self() {
  MPI_Sendrecv(nullptr, 0, MPI_INT, 0, 0, nullptr, 0, MPI_INT, 0, 0, MPI_COMM_SELF,
               MPI_STATUS_IGNORE);
}

void write_settings() {
  begin_tools();
  int scope = 0;
  MPI_T_cvar_get_info(0, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr,
                      &scope);
  std::printf("scope %d\ngood", scope);
  for (const int code : {write_setting("ISOMER_LANES", 3), write_setting("SHMEM_DEBUG", 0),
                         write_setting("ISOMER_LOCK_ALL", 1), write_setting("ISOMER_POLLING", 1),
                         write_setting("ISOMER_UNEXPECTED_BUDGET", MPI_Count{3} << 32),
                         write_setting("SHMEM_SYMMETRIC_SIZE", MPI_Count{-1}),
                         write_setting("ISOMER_COLLECTIVES", "Allreduce=ring")}) {
    std::printf(" %d", code);
  }
  std::printf("\nbad");
  for (const int code :
       {write_setting("ISOMER_LANES", 1025), write_setting("ISOMER_LANES", -1),
        write_setting("ISOMER_LOCK_ALL", 2),
        write_setting("ISOMER_UNEXPECTED_BUDGET", MPI_Count{-2}),
        write_setting("ISOMER_COLLECTIVES", "allreduce=magic"), write_setting("ISOMER_CC", "cc")}) {
    std::printf(" %d", code);
  }
  int lanes = 0;
  MPI_T_cvar_read(setting_named("ISOMER_LANES"), &lanes);
  MPI_Init(nullptr, nullptr);
  std::printf("\nread %d, late %d\n%s", lanes, write_setting("ISOMER_LANES", 4),
              isomer::describe_settings().c_str());
  MPI_Finalize();
}

void count_from_the_start() {
  begin_tools();
  const Variable messages("message_count", MPI_T_PVAR_CLASS_COUNTER);
  const Variable posted("posted_receives", MPI_T_PVAR_CLASS_LEVEL);
  messages.print();
  posted.print();
  MPI_Init(nullptr, nullptr);
  send_to_self();
  send_to_self();
  MPI_Finalize();
  messages.print();
  posted.print();
}

void count_late() {
  begin_tools();
  MPI_T_finalize();
  MPI_Init(nullptr, nullptr);
  begin_tools();
  const Variable messages("message_count", MPI_T_PVAR_CLASS_COUNTER);
  send_to_self();
  messages.print();
  MPI_T_event_registration registration = nullptr;
  std::printf("%d ", MPI_T_event_handle_alloc(0, nullptr, MPI_INFO_NULL, &registration));
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(nullptr, 0, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
  // MPI's own thread level is SINGLE.
  std::thread([] { Variable("posted_receives", MPI_T_PVAR_CLASS_LEVEL).print(); }).join();
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}

void print_event(MPI_T_event_instance instance, MPI_T_event_registration /*registration*/,
                 MPI_T_cb_safety /*safety*/, void* name) {
  std::array<MPI_Count, 2> values{-1, -1};
  MPI_T_event_copy(instance, values.data());
  std::printf("%s %d %d\n", static_cast<const char*>(name), static_cast<int>(values[0]),
              static_cast<int>(values[1]));
}

/// Rank 0 has one lane, which ranks 1 and 2 want in turn. Only it uses the interface, and counts.
void share_a_lane(bool is_watcher) {
  if (is_watcher) begin_tools();
  for (const char* name : {"lane_given", "lane_recalled"}) {
    int index = 0;
    MPI_T_event_registration registration = nullptr;
    MPI_T_event_get_index(name, &index);
    MPI_T_event_handle_alloc(index, nullptr, MPI_INFO_NULL, &registration);
    MPI_T_event_register_callback(registration, MPI_T_CB_REQUIRE_NONE, MPI_INFO_NULL,
                                  const_cast<char*>(name), print_event);
  }
  MPI_Init(nullptr, nullptr);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (const int sender : {1, 2}) {
    for (int round = 0; round < 128; ++round) {
      if (rank == sender) MPI_Ssend(nullptr, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
      if (rank == 0) MPI_Recv(nullptr, 0, MPI_INT, sender, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Barrier(MPI_COMM_WORLD);
  }
  MPI_Finalize();
  MPI_T_finalize();
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view scenario = argc > 1 ? argv[1] : "";
  if (scenario == "write_settings") write_settings();
  if (scenario == "count_from_the_start") count_from_the_start();
  if (scenario == "count_late") count_late();
  if (scenario == "share_a_lane") share_a_lane(std::string_view(std::getenv("PMIX_RANK")) == "0");
}

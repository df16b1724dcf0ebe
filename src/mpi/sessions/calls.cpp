#include "job/job.hpp"
#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/environment/runtime.hpp"
#include "mpi/errors/codes.hpp"
#include "mpi/groups/group.hpp"
#include "mpi/info/info.hpp"
#include "mpi/point_to_point/send_buffer.hpp"
#include "mpi_device/device.hpp"

namespace isomer::mpi {
namespace {

/// Every session gets this level, whatever it asks for. Two libraries that each have a session
/// cannot know of each other's threads.
constexpr int session_thread_level = MPI_THREAD_MULTIPLE;

void check_thread_level(MPI_Info info) {
  const std::optional<std::string> asked =
      info != MPI_INFO_NULL ? info_of(info).find("thread_level") : std::nullopt;
  for (const int level :
       {MPI_THREAD_SINGLE, MPI_THREAD_FUNNELED, MPI_THREAD_SERIALIZED, MPI_THREAD_MULTIPLE}) {
    if (!asked || *asked == name_of_thread_level(level)) return;
  }
  fail(MPI_ERR_ARG, "thread_level '{}' is not the name of one of the MPI_THREAD_ levels", *asked);
}

MPI_Session open_session(MPI_Info info, ErrorHandler& handler) {
  check_thread_level(info);
  if (!handler.serves(Session::kind)) {
    fail(MPI_ERR_ERRHANDLER, "error handler {} was not made for sessions",
         static_cast<const void*>(handler.handle()));
  }
  enter_mpi(session_thread_level, rma::Start::alone);
  const Ref<Session> session = make_object<Session>();
  session->set_error_handler(handler);
  return give_handle(*session);
}

void close_session(MPI_Session& handle) {
  Session& session = session_of(handle);
  handle = MPI_SESSION_NULL;
  if (job::is_forked_child()) return;  // it has inherited an exit handler, but is no rank
  session.send_buffer().reset();
  session.drop_handle();
  leave_mpi([](bool is_last) {
    if (is_last) device::settle();
  });
}

RankList processes_in_set(MPI_Session session, const char* name) {
  std::optional<RankList> processes =
      session_of(session).find_process_set(&required(name, "pset_name"));
  if (!processes)
    fail(MPI_ERR_ARG, "this process is in no set named '{}' (see MPI_Session_get_nth_pset)", name);
  return *std::move(processes);
}

void write_name_of_set(Session& session, int index, int& length, char* name) {
  const std::vector sets = session.process_sets();
  if (index < 0 || index >= std::ssize(sets)) {
    fail(MPI_ERR_ARG, "n {} is out of range: the session has {} process sets", index, sets.size());
  }
  const std::string& found = sets[static_cast<std::size_t>(index)].name;
  if (checked_length(length, "pset_len") != 0)
    write_string(found, required(name, "pset_name"), static_cast<std::size_t>(length));
  length = static_cast<int>(found.size()) + 1;
}

}  // namespace

ISOMER_MPI_GUARDED(Session_init, (MPI_Info info, MPI_Errhandler handler, MPI_Session* session),
                   (GivenHandler{handler, Session::kind, MPI_SESSION_NULL}), {
                     MPI_Session& given = required(session, "session");
                     given = MPI_SESSION_NULL;
                     given = open_session(info, error_handler_of(handler));
                   })

ISOMER_MPI_CALL(Session_finalize, (MPI_Session * session),
                session != nullptr ? *session : MPI_SESSION_NULL,
                { close_session(required(session, "session")); })

ISOMER_MPI_CALL(Session_get_info, (MPI_Session session, MPI_Info* info), session, {
  session_of(session);
  MPI_Info& given = required(info, "info_used");
  given = give_info({{"thread_level", name_of_thread_level(session_thread_level)},
                     {"mpi_memory_alloc_kinds", memory_alloc_kinds}});
})

ISOMER_MPI_CALL(Session_get_num_psets, (MPI_Session session, MPI_Info info, int* count), session, {
  check_hints(info);
  required(count, "npset_names") = static_cast<int>(session_of(session).process_sets().size());
})

ISOMER_MPI_CALL(Session_get_nth_pset,
                (MPI_Session session, MPI_Info info, int n, int* length, char* name), session, {
                  check_hints(info);
                  write_name_of_set(session_of(session), n, required(length, "pset_len"), name);
                })

ISOMER_MPI_CALL(
    Session_get_pset_info, (MPI_Session session, const char* name, MPI_Info* info), session, {
      MPI_Info& given = required(info, "info");
      given = give_info({{"mpi_size", std::to_string(processes_in_set(session, name).size())}});
    })

ISOMER_MPI_CALL(Group_from_session_pset, (MPI_Session session, const char* name, MPI_Group* group),
                session, {
                  MPI_Group& given = required(group, "newgroup");
                  given = MPI_GROUP_NULL;
                  given = give_group(processes_in_set(session, name), Ref(session_of(session)));
                })

ISOMER_MPI_ANYTIME(Session_create_errhandler,
                   (MPI_Session_errhandler_function * function, MPI_Errhandler* handler), {
                     give_new_handler(reinterpret_cast<HandlerFunction*>(function),
                                      "session_errhandler_fn", Session::kind, handler);
                   })

ISOMER_MPI_CALL(Session_set_errhandler, (MPI_Session session, MPI_Errhandler handler), session,
                { session_of(session).set_error_handler(error_handler_of(handler)); })

ISOMER_MPI_CALL(Session_get_errhandler, (MPI_Session session, MPI_Errhandler* handler), session, {
  MPI_Errhandler& given = required(handler, "errhandler");
  given = give_handle(*session_of(session).error_handler());
})

ISOMER_MPI_CALL(Session_call_errhandler, (MPI_Session session, int code), session, {
  session_of(session).raise(code, "MPI_Session_call_errhandler", describe_raised(code));
})

}  // namespace isomer::mpi

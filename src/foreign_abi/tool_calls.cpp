// The calls of the tool interface that take a function, or a handle whose kind their type hides.
#include <map>
#include <mutex>

#include "foreign_abi/call.hpp"
#include "util/immortal.hpp"

namespace isomer::translation {
namespace {

using Registration = MPI_T_event_registration;
using OnEvent = void(MPI_T_event_instance event, Registration registration, int safety, void* data);
using OnDropped = void(MPI_Count count, Registration registration, int source, int safety,
                       void* data);
using OnFree = void(Registration registration, int safety, void* data);

/// A callback is told a level of safety, which needs translating. Its data is the program's, so
/// its function is found by the registration.
struct TheirCallbacks {
  std::map<MPI_T_cb_safety, OnEvent*> on_event;
  OnDropped* on_dropped = nullptr;
  OnFree* on_free = nullptr;
};

std::mutex callbacks_mutex;
Immortal<std::map<Registration, TheirCallbacks>> their_callbacks;

template <class Use>
auto with_callbacks(Registration registration, Use use) {
  const std::lock_guard guard(callbacks_mutex);
  return use((*their_callbacks)[registration]);
}

template <MPI_T_cb_safety Level>
void on_event(MPI_T_event_instance event, Registration registration, MPI_T_cb_safety safety,
              void* data) {
  with_callbacks(registration, [](TheirCallbacks& all) { return all.on_event[Level]; })(
      event, registration, their_T_cb_safety(safety), data);
}

MPI_T_event_cb_function* on_event_for(int level) noexcept {
  switch (level) {
    case MPI_T_CB_REQUIRE_NONE: return on_event<MPI_T_CB_REQUIRE_NONE>;
    case MPI_T_CB_REQUIRE_MPI_RESTRICTED: return on_event<MPI_T_CB_REQUIRE_MPI_RESTRICTED>;
    case MPI_T_CB_REQUIRE_THREAD_SAFE: return on_event<MPI_T_CB_REQUIRE_THREAD_SAFE>;
    default: return on_event<MPI_T_CB_REQUIRE_ASYNC_SIGNAL_SAFE>;
  }
}

void on_dropped(MPI_Count count, Registration registration, int source, MPI_T_cb_safety safety,
                void* data) {
  with_callbacks(registration, [](TheirCallbacks& all) { return all.on_dropped; })(
      count, registration, source, their_T_cb_safety(safety), data);
}

/// The last callback of a registration.
void on_free(Registration registration, MPI_T_cb_safety safety, void* data) {
  OnFree* const function = with_callbacks(registration, [&](TheirCallbacks& all) {
    OnFree* const last = all.on_free;
    their_callbacks->erase(registration);
    return last;
  });
  if (function != nullptr) function(registration, their_T_cb_safety(safety), data);
}

bool is_bound_to_communicator(int variable) {
  int bind = MPI_T_BIND_NO_OBJECT;
  PMPI_T_pvar_get_info(variable, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr,
                       nullptr, &bind, nullptr, nullptr, nullptr);
  return bind == MPI_T_BIND_MPI_COMM;
}

}  // namespace

// A function that is withdrawn stays in the table, since another thread may be about to call it.

ISOMER_FOREIGN_CALL(int, MPI_T_event_register_callback,
                    (Registration registration, int safety, Their<MPI_Info> info, void* data,
                     OnEvent* function)) {
  const auto level = static_cast<MPI_T_cb_safety>(our_T_cb_safety(safety));
  if (function != nullptr)
    with_callbacks(registration, [&](TheirCallbacks& all) { all.on_event[level] = function; });
  return their_result(
      PMPI_T_event_register_callback(registration, level, handle<MPI_Info>(info), data,
                                     function != nullptr ? on_event_for(level) : nullptr));
}

ISOMER_FOREIGN_CALL(int, MPI_T_event_set_dropped_handler,
                    (Registration registration, OnDropped* function)) {
  if (function != nullptr)
    with_callbacks(registration, [&](TheirCallbacks& all) { all.on_dropped = function; });
  return their_result(
      PMPI_T_event_set_dropped_handler(registration, function != nullptr ? on_dropped : nullptr));
}

ISOMER_FOREIGN_CALL(int, MPI_T_event_handle_free,
                    (Registration registration, void* data, OnFree* function)) {
  with_callbacks(registration, [&](TheirCallbacks& all) { all.on_free = function; });
  return their_result(PMPI_T_event_handle_free(registration, data, on_free));
}

/// Of all Isomer's variables and events, only some performance variables belong to an object.
ISOMER_FOREIGN_CALL(int, MPI_T_pvar_handle_alloc,
                    (MPI_T_pvar_session session, int variable, void* object,
                     MPI_T_pvar_handle* made, int* count)) {
  MPI_Comm comm = nullptr;
  if (object != nullptr && is_bound_to_communicator(variable)) {
    comm = handle<MPI_Comm>(*static_cast<Their<MPI_Comm>*>(object));
    object = static_cast<void*>(&comm);
  }
  return their_result(PMPI_T_pvar_handle_alloc(session, variable, object, made, count));
}

}  // namespace isomer::translation

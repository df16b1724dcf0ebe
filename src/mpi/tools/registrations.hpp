// Registrations for events, and the way from an event to its callback.
//
// An event is raised under the progress lock, perhaps by the progress thread, where none of the
// program's code may run. So it is stamped with the time and queued in each registration. The
// program's next poll *delivers* it, under no lock. Only one thread delivers at a time, so no two
// callbacks overlap, and a poll needs no more than MPI_T_CB_REQUIRE_MPI_RESTRICTED.
//
// Any thread may call these, also from a callback. They refuse a handle that is not valid.
#pragma once

#include <mpi.h>

#include "diagnostics/events.hpp"

namespace isomer::mpi::tools {

/// The one source of events, whose ticks are the nanoseconds of MPI_Wtime's clock.
constexpr int event_source = 0;
MPI_Count event_clock_now() noexcept;

struct EventInstance {
  events::Type type;
  MPI_Count timestamp;
  events::Values values;
};

MPI_T_event_registration add_registration(events::Type type);
void check_registration(MPI_T_event_registration handle);
void check_safety(MPI_T_cb_safety safety);

/// A null function removes the earlier one.
void set_event_callback(MPI_T_event_registration handle, MPI_T_cb_safety safety,
                        MPI_T_event_cb_function* function, void* user_data);
void set_dropped_handler(MPI_T_event_registration handle,
                         MPI_T_event_dropped_cb_function* function);

/// Delivers its queued events and then calls `function`, unless that is null. If a callback is
/// running, both are left to the thread that runs it.
void free_registration(MPI_T_event_registration handle, MPI_T_event_free_cb_function* function,
                       void* user_data);

/// Only while the callback that was given `handle` runs.
EventInstance instance_of(MPI_T_event_instance handle);

/// From a call of the tool interface, where callbacks have no restrictions.
void deliver_events() noexcept;

/// Frees every registration, when the interface is finalized.
void forget_registrations() noexcept;

}  // namespace isomer::mpi::tools

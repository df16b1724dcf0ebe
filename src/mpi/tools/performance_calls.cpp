// The calls on performance variables.
#include "diagnostics/statistics_totals.hpp"
#include "mpi/communicators/communicator.hpp"
#include "mpi/tools/experiments.hpp"

namespace isomer::mpi::tools {
namespace {

/// A handle keeps only the context, which is never used again, so it may outlive its communicator.
BoundContext context_to_bind(const PerformanceVariable& variable, void* object) {
  if (variable.bind == MPI_T_BIND_NO_OBJECT) return std::nullopt;
  MPI_Comm handle = *static_cast<MPI_Comm*>(not_null(object));
  const Communicator* const communicator =
      current_phase == Phase::running ? find_communicator(handle) : nullptr;
  if (communicator == nullptr) refuse(MPI_T_ERR_INVALID);
  return communicator->context();
}

/// MPI_T_PVAR_ALL_HANDLES stands for all that are no levels.
void apply_to_meters(MPI_T_pvar_session session, MPI_T_pvar_handle handle, void (Meter::*step)()) {
  const LockedExperiments all;
  Experiment& experiment = all->at(session);
  if (handle != MPI_T_PVAR_ALL_HANDLES) return (experiment.at(handle).*step)();
  for (auto& [its_handle, meter] : experiment) {
    if (meter.is_level()) continue;
    // For all handles at once, the standard has only this code.
    if (step == &Meter::start && statistics::is_settled_off()) refuse(MPI_T_ERR_PVAR_NO_STARTSTOP);
    (meter.*step)();
  }
}

template <class Buffer>
void access_meter(MPI_T_pvar_session session, MPI_T_pvar_handle handle,
                  void (Meter::*step)(Buffer*), Buffer* buffer) {
  const LockedExperiments all;
  Meter& meter = all->at(session).at(handle);
  (meter.*step)(not_null(buffer));
}

}  // namespace

ISOMER_MPI_T_CALL(pvar_get_num, (int* count),
                  { *not_null(count) = count_of(performance_variables()); })

ISOMER_MPI_T_CALL(pvar_get_index, (const char* name, int variable_class, int* index), {
  const int found = index_named(performance_variables(), name);  // no two share a name
  if (row_at(performance_variables(), found).variable_class != variable_class)
    refuse(MPI_T_ERR_INVALID_NAME);
  *not_null(index) = found;
})

ISOMER_MPI_T_CALL(pvar_get_info,
                  (int index, char* name, int* name_length, int* verbosity, int* variable_class,
                   MPI_Datatype* datatype, MPI_T_enum* enumeration, char* description,
                   int* description_length, int* bind, int* is_read_only, int* is_continuous,
                   int* is_atomic),
                  {
                    const PerformanceVariable& variable = row_at(performance_variables(), index);
                    give_string(variable.name, name, name_length);
                    give_string(variable.description, description, description_length);
                    give(verbosity, variable.category == Category::paths
                                        ? MPI_T_VERBOSITY_TUNER_BASIC
                                        : MPI_T_VERBOSITY_USER_BASIC);
                    give(variable_class, variable.variable_class);
                    give(datatype, variable.is_timer() ? MPI_DOUBLE : MPI_UNSIGNED_LONG_LONG);
                    give(enumeration, MPI_T_ENUM_NULL);
                    give(bind, variable.bind);
                    give(is_read_only, variable.is_level());
                    give(is_continuous, variable.is_level());
                    give(is_atomic, !variable.is_level());
                  })

ISOMER_MPI_T_CALL(pvar_session_create, (MPI_T_pvar_session * session), {
  not_null(session);
  *session = LockedExperiments()->add({});
})

ISOMER_MPI_T_CALL(pvar_session_free, (MPI_T_pvar_session * session), {
  LockedExperiments()->remove(*not_null(session));
  *session = MPI_T_PVAR_SESSION_NULL;
})

ISOMER_MPI_T_CALL(pvar_handle_alloc,
                  (MPI_T_pvar_session session, int index, void* object, MPI_T_pvar_handle* handle,
                   int* count),
                  {
                    const LockedExperiments all;
                    Experiment& experiment = all->at(session);
                    const PerformanceVariable& variable = row_at(performance_variables(), index);
                    not_null(handle);
                    Meter meter(variable, context_to_bind(variable, object));
                    *not_null(count) = meter.count();
                    *handle = experiment.add(std::move(meter));
                  })

ISOMER_MPI_T_CALL(pvar_handle_free, (MPI_T_pvar_session session, MPI_T_pvar_handle* handle), {
  LockedExperiments()->at(session).remove(*not_null(handle));
  *handle = MPI_T_PVAR_HANDLE_NULL;
})

ISOMER_MPI_T_CALL(pvar_start, (MPI_T_pvar_session session, MPI_T_pvar_handle handle),
                  { apply_to_meters(session, handle, &Meter::start); })

ISOMER_MPI_T_CALL(pvar_stop, (MPI_T_pvar_session session, MPI_T_pvar_handle handle),
                  { apply_to_meters(session, handle, &Meter::stop); })

ISOMER_MPI_T_CALL(pvar_reset, (MPI_T_pvar_session session, MPI_T_pvar_handle handle),
                  { apply_to_meters(session, handle, &Meter::reset); })

ISOMER_MPI_T_CALL(pvar_read, (MPI_T_pvar_session session, MPI_T_pvar_handle handle, void* buffer),
                  { access_meter(session, handle, &Meter::read, buffer); })

ISOMER_MPI_T_CALL(pvar_readreset,
                  (MPI_T_pvar_session session, MPI_T_pvar_handle handle, void* buffer),
                  { access_meter(session, handle, &Meter::read_and_reset, buffer); })

ISOMER_MPI_T_CALL(pvar_write,
                  (MPI_T_pvar_session session, MPI_T_pvar_handle handle, const void* buffer),
                  { access_meter(session, handle, &Meter::write, buffer); })

}  // namespace isomer::mpi::tools

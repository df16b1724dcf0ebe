// The calls on control variables.
#include <mutex>

#include "mpi/tools/control_variables.hpp"
#include "mpi/tools/handle_table.hpp"
#include "util/immortal.hpp"

namespace isomer::mpi::tools {
namespace {

struct Control {
  const ControlVariable* variable;
  int count;
};

std::mutex controls_mutex;
Immortal<HandleTable<MPI_T_cvar_handle, Control>> controls;

Control control_of(MPI_T_cvar_handle handle) {
  const std::lock_guard guard(controls_mutex);
  return controls->at(handle);
}

}  // namespace

void forget_control_handles() noexcept {
  const std::lock_guard guard(controls_mutex);
  controls->clear();
}

ISOMER_MPI_T_CALL(cvar_get_num, (int* count), { *not_null(count) = count_of(control_variables()); })

ISOMER_MPI_T_CALL(cvar_get_index, (const char* name, int* index),
                  { *not_null(index) = index_named(control_variables(), name); })

ISOMER_MPI_T_CALL(cvar_get_info,
                  (int index, char* name, int* name_length, int* verbosity, MPI_Datatype* datatype,
                   MPI_T_enum* enumeration, char* description, int* description_length, int* bind,
                   int* scope),
                  {
                    const ControlVariable& variable = row_at(control_variables(), index);
                    give_string(variable.name, name, name_length);
                    give_string(variable.description, description, description_length);
                    give(verbosity, MPI_T_VERBOSITY_USER_BASIC);
                    give(datatype, variable.datatype());
                    give(enumeration, variable.enumeration);
                    give(bind, MPI_T_BIND_NO_OBJECT);
                    give(scope, variable.scope);
                  })

ISOMER_MPI_T_CALL(cvar_handle_alloc,
                  (int index, void* /*object*/, MPI_T_cvar_handle* handle, int* count), {
                    const ControlVariable& variable = row_at(control_variables(), index);
                    not_null(handle);
                    *not_null(count) = variable.count();
                    const std::lock_guard guard(controls_mutex);
                    *handle = controls->add({&variable, *count});
                  })

ISOMER_MPI_T_CALL(cvar_handle_free, (MPI_T_cvar_handle * handle), {
  const std::lock_guard guard(controls_mutex);
  controls->remove(*not_null(handle));
  *handle = MPI_T_CVAR_HANDLE_NULL;
})

ISOMER_MPI_T_CALL(cvar_read, (MPI_T_cvar_handle handle, void* buffer), {
  const Control control = control_of(handle);
  control.variable->read(not_null(buffer), control.count);
})

ISOMER_MPI_T_CALL(cvar_write, (MPI_T_cvar_handle handle, const void* buffer), {
  const Control control = control_of(handle);
  control.variable->write(not_null(buffer), control.count);
})

}  // namespace isomer::mpi::tools

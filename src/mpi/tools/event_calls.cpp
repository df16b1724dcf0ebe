// The calls on events and their source. No hint has a meaning for them.
#include <cstring>
#include <limits>

#include "mpi/info/info.hpp"
#include "mpi/tools/event_types.hpp"
#include "mpi/tools/performance_variables.hpp"
#include "mpi/tools/registrations.hpp"
#include "mpi/tools/tool_call.hpp"

namespace isomer::mpi::tools {
namespace {

static_assert(sizeof(events::Values::value_type) == sizeof(MPI_Count));

void check_source(int index) {
  if (index != event_source) refuse(MPI_T_ERR_INVALID_INDEX);
}

void give_no_hints(MPI_Info* info) {
  if (info != nullptr) *info = give_info({});
}

void give_elements(const EventType& type, MPI_Datatype* datatypes, MPI_Aint* displacements,
                   int* count) noexcept {
  if (count == nullptr) return;
  for (int index = 0; index < std::min(*count, type.element_count); ++index) {
    if (datatypes != nullptr) datatypes[index] = MPI_COUNT;
    if (displacements != nullptr) displacements[index] = index * MPI_Aint{sizeof(MPI_Count)};
  }
  *count = type.element_count;
}

int element_count_of(const EventInstance& event) {
  return row_at(event_types(), static_cast<int>(event.type)).element_count;
}

}  // namespace

ISOMER_MPI_T_CALL(source_get_num, (int* count), { *not_null(count) = 1; })

ISOMER_MPI_T_CALL(
    source_get_info,
    (int index, char* name, int* name_length, char* description, int* description_length,
     MPI_T_source_order* ordering, MPI_Count* ticks_per_second, MPI_Count* most_ticks,
     MPI_Info* info),
    {
      check_source(index);
      give_string("isomer", name, name_length);
      give_string(
          "This process, by the clock of MPI_Wtime. Each registration gets its events in order.",
          description, description_length);
      give(ordering, MPI_T_SOURCE_UNORDERED);  // registrations are served one after another
      give(ticks_per_second, 1'000'000'000);
      give(most_ticks, std::numeric_limits<MPI_Count>::max());
      give_no_hints(info);
    })

ISOMER_MPI_T_CALL(source_get_timestamp, (int index, MPI_Count* timestamp), {
  check_source(index);
  *not_null(timestamp) = event_clock_now();
})

ISOMER_MPI_T_CALL(event_get_num, (int* count), { *not_null(count) = count_of(event_types()); })

ISOMER_MPI_T_CALL(event_get_index, (const char* name, int* index),
                  { *not_null(index) = index_named(event_types(), name); })

ISOMER_MPI_T_CALL(event_get_info,
                  (int index, char* name, int* name_length, int* verbosity, MPI_Datatype* datatypes,
                   MPI_Aint* displacements, int* element_count, MPI_T_enum* enumeration,
                   MPI_Info* info, char* description, int* description_length, int* bind),
                  {
                    const EventType& type = row_at(event_types(), index);
                    give_string(type.name, name, name_length);
                    give_string(type.description, description, description_length);
                    give(verbosity, MPI_T_VERBOSITY_TUNER_BASIC);
                    give_elements(type, datatypes, displacements, element_count);
                    give(enumeration, type.elements);
                    give(bind, MPI_T_BIND_NO_OBJECT);
                    give_no_hints(info);
                  })

ISOMER_MPI_T_CALL(event_handle_alloc,
                  (int index, void* /*object*/, MPI_Info info,
                   MPI_T_event_registration* registration),
                  {
                    if (row_at(event_types(), index).needs_counting) require_counting();
                    check_hints(info);
                    not_null(registration);
                    *registration = add_registration(static_cast<events::Type>(index));
                  })

ISOMER_MPI_T_CALL(event_handle_free,
                  (MPI_T_event_registration registration, void* user_data,
                   MPI_T_event_free_cb_function* function),
                  { free_registration(registration, function, user_data); })

ISOMER_MPI_T_CALL(event_handle_set_info, (MPI_T_event_registration registration, MPI_Info info), {
  check_registration(registration);
  check_hints(info);
})

ISOMER_MPI_T_CALL(event_handle_get_info, (MPI_T_event_registration registration, MPI_Info* info), {
  check_registration(registration);
  give_no_hints(not_null(info));
})

ISOMER_MPI_T_CALL(event_register_callback,
                  (MPI_T_event_registration registration, MPI_T_cb_safety safety, MPI_Info info,
                   void* user_data, MPI_T_event_cb_function* function),
                  {
                    check_registration(registration);
                    check_hints(info);
                    set_event_callback(registration, safety, function, user_data);
                  })

ISOMER_MPI_T_CALL(event_callback_set_info,
                  (MPI_T_event_registration registration, MPI_T_cb_safety safety, MPI_Info info), {
                    check_registration(registration);
                    check_safety(safety);
                    check_hints(info);
                  })

ISOMER_MPI_T_CALL(event_callback_get_info,
                  (MPI_T_event_registration registration, MPI_T_cb_safety safety, MPI_Info* info), {
                    check_registration(registration);
                    check_safety(safety);
                    give_no_hints(not_null(info));
                  })

ISOMER_MPI_T_CALL(event_set_dropped_handler,
                  (MPI_T_event_registration registration,
                   MPI_T_event_dropped_cb_function* function),
                  { set_dropped_handler(registration, function); })

ISOMER_MPI_T_CALL(event_read, (MPI_T_event_instance instance, int index, void* buffer), {
  const EventInstance event = instance_of(instance);
  if (index < 0 || index >= element_count_of(event)) refuse(MPI_T_ERR_INVALID_INDEX);
  std::memcpy(not_null(buffer), event.values.data() + index, sizeof(MPI_Count));
})

ISOMER_MPI_T_CALL(event_copy, (MPI_T_event_instance instance, void* buffer), {
  const EventInstance event = instance_of(instance);
  std::memcpy(not_null(buffer), event.values.data(),
              static_cast<std::size_t>(element_count_of(event)) * sizeof(MPI_Count));
})

ISOMER_MPI_T_CALL(event_get_timestamp, (MPI_T_event_instance instance, MPI_Count* timestamp),
                  { *not_null(timestamp) = instance_of(instance).timestamp; })

ISOMER_MPI_T_CALL(event_get_source, (MPI_T_event_instance instance, int* source), {
  instance_of(instance);
  *not_null(source) = event_source;
})

}  // namespace isomer::mpi::tools

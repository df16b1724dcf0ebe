#include "mpi/tools/enumerations.hpp"

#include <mutex>

#include "mpi/tools/handle_table.hpp"
#include "util/immortal.hpp"

namespace isomer::mpi::tools {
namespace {

struct Enumeration {
  std::string_view name;
  std::vector<std::string_view> items;
};

std::mutex enumerations_mutex;
Immortal<HandleTable<MPI_T_enum, Enumeration>> enumerations;

/// It never changes or moves, so it may be read without the lock.
const Enumeration& enumeration_of(MPI_T_enum handle) {
  const std::lock_guard guard(enumerations_mutex);
  return enumerations->at(handle);
}

}  // namespace

MPI_T_enum add_enumeration(std::string_view name, std::vector<std::string_view> items) {
  const std::lock_guard guard(enumerations_mutex);
  return enumerations->add({name, std::move(items)});
}

ISOMER_MPI_T_CALL(enum_get_info, (MPI_T_enum handle, int* count, char* name, int* name_length), {
  const Enumeration& enumeration = enumeration_of(handle);
  give(count, count_of(enumeration.items));
  give_string(enumeration.name, name, name_length);
})

ISOMER_MPI_T_CALL(enum_get_item,
                  (MPI_T_enum handle, int index, int* value, char* name, int* name_length), {
                    give_string(row_at(enumeration_of(handle).items, index), name, name_length);
                    give(value, index);
                  })

}  // namespace isomer::mpi::tools

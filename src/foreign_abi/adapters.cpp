// Calls whose results depend on the ABI in a way that no argument's kind can say. Each stands in
// front of Isomer's call and has its signature, so that it serves C and Fortran alike.
#include <fmt/core.h>

#include <cstring>
#include <mutex>
#include <set>
#include <tuple>

#include "foreign_abi/call.hpp"
#include "util/immortal.hpp"

namespace isomer::translation {
namespace {

[[gnu::constructor]] void take_their_habits() {
  mpi::faces::habits = their_habits;
  mpi::faces::habits.failed_spawn_code = their_error_code(MPI_ERR_SPAWN);
}

/// A predefined attribute is a pointer to an integer, which the program may keep.
const int* lasting(int value) {
  static std::mutex mutex;
  static Immortal<std::set<int>> values;
  const std::lock_guard guard(mutex);
  return &*values->insert(value).first;
}

/// Null for a key whose value is no named constant.
auto translator_for(int key) noexcept -> int (*)(int) {
  switch (key) {
    case MPI_HOST:
    case MPI_IO: return [](int rank) { return their_rank(rank); };
    case MPI_LASTUSEDCODE: return their_error_code;
    case MPI_WIN_CREATE_FLAVOR: return [](int flavor) { return their_flavor(flavor); };
    case MPI_WIN_MODEL: return [](int model) { return their_memory_model(model); };
    default: return nullptr;
  }
}

/// After a call that has got the attribute, and returned `code`.
int translate_attribute(int code, int key, void* value, const int* flag) {
  const auto translate = translator_for(key);
  if (code == MPI_SUCCESS && *flag != 0 && translate != nullptr) {
    const int*& pointer = *static_cast<const int**>(value);
    pointer = lasting(translate(*pointer));
  }
  return code;
}

/// After a call that has got the contents, and returned `code`. The constants come last, so their
/// places are the same with large counts and without.
int translate_contents(int code, MPI_Datatype type, int* integers) {
  if (code != MPI_SUCCESS) return code;
  MPI_Count count = 0;
  MPI_Count other = 0;
  int combiner = MPI_COMBINER_NAMED;
  PMPI_Type_get_envelope_c(type, &count, &other, &other, &other, &combiner);
  if (combiner != MPI_COMBINER_SUBARRAY && combiner != MPI_COMBINER_DARRAY) return code;
  int* const order = integers + count - 1;
  *order = their_order(*order);
  if (combiner == MPI_COMBINER_SUBARRAY) return code;
  const int axes = integers[2];
  for (int& each : std::span(order - 3 * axes, axes)) each = their_distribution(each);
  for (int& each : std::span(order - 2 * axes, axes)) each = their_distribution_argument(each);
  return code;
}

}  // namespace

int refuse_extension(const char* call) {
  return their_result(guarded(call, mpi::no_handle, []() -> int {
    mpi::fail(MPI_ERR_UNSUPPORTED_OPERATION, "this is an extension of {} that Isomer lacks",
              their_name);
  }));
}

int adapted_MPI_Attr_get(MPI_Comm comm, int key, void* value, int* flag) {
  return translate_attribute(isomer_MPI_Attr_get(comm, key, value, flag), key, value, flag);
}

int adapted_MPI_Comm_get_attr(MPI_Comm comm, int key, void* value, int* flag) {
  return translate_attribute(isomer_MPI_Comm_get_attr(comm, key, value, flag), key, value, flag);
}

int adapted_MPI_Win_get_attr(MPI_Win win, int key, void* value, int* flag) {
  return translate_attribute(isomer_MPI_Win_get_attr(win, key, value, flag), key, value, flag);
}

int adapted_MPI_Type_get_contents(MPI_Datatype type, int most_integers, int most_addresses,
                                  int most_types, int integers[], MPI_Aint addresses[],
                                  MPI_Datatype types[]) {
  return translate_contents(isomer_MPI_Type_get_contents(type, most_integers, most_addresses,
                                                         most_types, integers, addresses, types),
                            type, integers);
}

int adapted_MPI_Type_get_contents_c(MPI_Datatype type, MPI_Count most_integers,
                                    MPI_Count most_addresses, MPI_Count most_counts,
                                    MPI_Count most_types, int integers[], MPI_Aint addresses[],
                                    MPI_Count counts[], MPI_Datatype types[]) {
  return translate_contents(
      isomer_MPI_Type_get_contents_c(type, most_integers, most_addresses, most_counts, most_types,
                                     integers, addresses, counts, types),
      type, integers);
}

/// A hint whose key is too long for the program to read is left out.
int adapted_MPI_Comm_get_info(MPI_Comm comm, MPI_Info* info) {
  const int code = isomer_MPI_Comm_get_info(comm, info);
  int keys = 0;
  if (code == MPI_SUCCESS) PMPI_Info_get_nkeys(*info, &keys);
  for (std::array<char, MPI_MAX_INFO_KEY> key{}; keys-- > 0;) {
    PMPI_Info_get_nthkey(*info, keys, key.data());
    if (std::strlen(key.data()) >= their_max_info_key) PMPI_Info_delete(*info, key.data());
  }
  return code;
}

/// With a type of the other MPI's own, a rank that is not bound to one instance is alone.
int adapted_MPI_Comm_split_type(MPI_Comm comm, int type, int key, MPI_Info info, MPI_Comm* made) {
  const char* const resource = resource_of_split_type(type);
  if (resource == nullptr) return isomer_MPI_Comm_split_type(comm, type, key, info, made);
  MPI_Info guide = MPI_INFO_NULL;
  PMPI_Info_create(&guide);
  PMPI_Info_set(guide, "mpi_hw_resource_type", resource);
  const int code = isomer_MPI_Comm_split_type(comm, MPI_COMM_TYPE_HW_GUIDED, key, guide, made);
  PMPI_Info_free(&guide);
  return code == MPI_SUCCESS && *made == MPI_COMM_NULL ? PMPI_Comm_dup(MPI_COMM_SELF, made) : code;
}

/// PETSc looks here for the name and version of the library that it was built with.
int adapted_MPI_Get_library_version(char* version, int* length) {
  const int code = isomer_MPI_Get_library_version(version, length);
  if (code != MPI_SUCCESS) return code;
  char* const end =
      fmt::format_to(version + *length, ", with the ABI of {} {}", their_name, their_versions);
  *end = '\0';
  *length = static_cast<int>(end - version);
  return code;
}

int adapted_MPI_Get_version(int* version, int* subversion) {
  const int code = isomer_MPI_Get_version(version, subversion);
  if (code == MPI_SUCCESS) std::tie(*version, *subversion) = their_standard;
  return code;
}

/// The standard's answer for a library that is not of its ABI. mpi4py chooses its module by it.
int adapted_MPI_Abi_get_version(int* major, int* minor) {
  const int code = isomer_MPI_Abi_get_version(major, minor);
  if (code == MPI_SUCCESS) *major = *minor = -1;
  return code;
}

}  // namespace isomer::translation

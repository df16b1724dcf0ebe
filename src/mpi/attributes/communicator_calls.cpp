// The attributes of communicators, under their present and their deprecated names.
#include <atomic>

#include "job/job.hpp"
#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/communicators/communicator.hpp"
#include "mpi/errors/codes.hpp"

namespace isomer::mpi {
namespace {

/// Null unless `key` is predefined. Every communicator has these.
void* predefined_attribute(int key) {
  static int tag_bound = largest_tag;
  static int host = MPI_PROC_NULL;
  static int io = MPI_ANY_SOURCE;
  static int has_one_clock = job::node_count() == 1 || job::nodes_are_simulated() ? 1 : 0;
  static int application = job::application();
  static int universe_size = job::universe_size();
  static int last_code = 0;
  switch (key) {
    case MPI_TAG_UB: return &tag_bound;
    case MPI_HOST: return &host;
    case MPI_IO: return &io;
    case MPI_WTIME_IS_GLOBAL: return &has_one_clock;
    case MPI_APPNUM: return &application;
    case MPI_UNIVERSE_SIZE: return &universe_size;
    case MPI_LASTUSEDCODE: std::atomic_ref(last_code).store(last_used_code()); return &last_code;
    default: return nullptr;
  }
}

void get_attribute(Communicator& owner, int key, void* value, int* flag) {
  void* const predefined = predefined_attribute(key);
  if (predefined == nullptr) return owner.attributes().get(owner, key, value, flag);
  required(static_cast<void**>(value), "attribute_val") = predefined;
  required(flag, "flag") = 1;
}

}  // namespace

#define ISOMER_COMM_ATTRIBUTE_CALLS(create, free, set_attr, get_attr, delete_attr)            \
  ISOMER_MPI_CALL(create,                                                                     \
                  (MPI_Comm_copy_attr_function * copy, MPI_Comm_delete_attr_function * erase, \
                   int* key, void* state),                                                    \
                  no_handle, {                                                                \
                    int& given = required(key, "keyval");                                     \
                    given = create_keyval(Communicator::kind, copy, erase, state);            \
                  })                                                                          \
  ISOMER_MPI_CALL(free, (int* key), no_handle,                                                \
                  { free_keyval(Communicator::kind, required(key, "keyval")); })              \
  ISOMER_MPI_CALL(set_attr, (MPI_Comm comm, int key, void* value), comm, {                    \
    Communicator& owner = communicator_of(comm);                                              \
    owner.attributes().set(owner, key, AttributeValue(value));                                \
  })                                                                                          \
  ISOMER_MPI_CALL(get_attr, (MPI_Comm comm, int key, void* value, int* flag), comm,           \
                  { get_attribute(communicator_of(comm), key, value, flag); })                \
  ISOMER_MPI_CALL(delete_attr, (MPI_Comm comm, int key), comm, {                              \
    Communicator& owner = communicator_of(comm);                                              \
    owner.attributes().erase(owner, key);                                                     \
  })

ISOMER_COMM_ATTRIBUTE_CALLS(Comm_create_keyval, Comm_free_keyval, Comm_set_attr, Comm_get_attr,
                            Comm_delete_attr)
ISOMER_COMM_ATTRIBUTE_CALLS(Keyval_create, Keyval_free, Attr_put, Attr_get, Attr_delete)

}  // namespace isomer::mpi

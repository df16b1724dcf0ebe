// The attributes of datatypes.
#include "mpi/attributes/attributes.hpp"
#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/datatypes/datatype.hpp"

namespace isomer::mpi {

ISOMER_MPI_CALL(Type_create_keyval,
                (MPI_Type_copy_attr_function * copy, MPI_Type_delete_attr_function* erase, int* key,
                 void* state),
                no_handle, {
                  int& given = required(key, "type_keyval");
                  given = create_keyval(Datatype::kind, copy, erase, state);
                })

ISOMER_MPI_CALL(Type_free_keyval, (int* key), no_handle,
                { free_keyval(Datatype::kind, required(key, "type_keyval")); })

ISOMER_MPI_CALL(Type_set_attr, (MPI_Datatype type, int key, void* value), no_handle, {
  Datatype& owner = datatype_of(type);
  owner.attributes().set(owner, key, AttributeValue(value));
})

ISOMER_MPI_CALL(Type_get_attr, (MPI_Datatype type, int key, void* value, int* flag), no_handle, {
  Datatype& owner = datatype_of(type);
  owner.attributes().get(owner, key, value, flag);
})

ISOMER_MPI_CALL(Type_delete_attr, (MPI_Datatype type, int key), no_handle, {
  Datatype& owner = datatype_of(type);
  owner.attributes().erase(owner, key);
})

}  // namespace isomer::mpi

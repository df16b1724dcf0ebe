// Attributes, which in Fortran are integers: as wide as an address, or narrow in the oldest calls.
#include "fortran/procedure.hpp"
#include "translation/handles.hpp"

namespace isomer::fortran {
namespace {

using Kind = mpi::Object::Kind;

template <class Integer>
using CopyProcedure = void(const int* owner, const int* key, Integer* state, const Integer* in,
                           Integer* out, int* flag, int* ierror);
template <class Integer>
using DeleteProcedure = void(const int* owner, const int* key, const Integer* value, Integer* state,
                             int* ierror);

constexpr Kind kind_of(MPI_Comm /*comm*/) { return Kind::communicator; }
constexpr Kind kind_of(MPI_Datatype /*type*/) { return Kind::datatype; }
constexpr Kind kind_of(MPI_Win /*win*/) { return Kind::window; }

template <class Handle>
Handle error_owner(Handle owner) {
  return owner;
}
mpi::NoHandle error_owner(MPI_Datatype /*type*/) { return {}; }

template <class Handle, class Integer>
mpi::CopyAttribute copying_by(CopyProcedure<Integer>* procedure, Integer state) {
  return [=](void* owner, int key, const mpi::AttributeValue& original,
             std::optional<mpi::AttributeValue>& copy) mutable {
    const int number = number_of(static_cast<Handle>(owner));
    const auto in = static_cast<Integer>(original.as_integer());
    Integer out = 0;
    int is_copied = 0;
    int code = MPI_SUCCESS;
    procedure(&number, &key, &state, &in, &out, &is_copied, &code);
    if (is_copied != 0) copy = mpi::AttributeValue::of_integer(out);
    return our_error_code(code);
  };
}

template <class Handle, class Integer>
mpi::DeleteAttribute deleting_by(DeleteProcedure<Integer>* procedure, Integer state) {
  return [=](void* owner, int key, const mpi::AttributeValue& value) mutable {
    const int number = number_of(static_cast<Handle>(owner));
    const auto integer = static_cast<Integer>(value.as_integer());
    int code = MPI_SUCCESS;
    procedure(&number, &key, &integer, &state, &code);
    return our_error_code(code);
  };
}

/// `duplicate` is the predefined callback, which must leave an address that C has set an address.
template <class Handle, class Integer>
int create_keyval(CopyProcedure<Integer>* copy, DeleteProcedure<Integer>* erase, Integer state,
                  CopyProcedure<Integer>* duplicate) {
  return mpi::faces::create_keyval(
      kind_of(Handle{}),
      copy == duplicate ? mpi::duplicate_attribute : copying_by<Handle>(copy, state),
      deleting_by<Handle>(erase, state));
}

/// C gets a pointer to a predefined attribute's value, except for a window's base.
template <class Handle, class Integer>
int get_predefined(int (*get)(Handle, int, void*, int*), Handle owner, int key, Integer& value,
                   int& flag) {
  void* address = nullptr;
  const int code = get(owner, key, static_cast<void*>(&address), &flag);
  if (code != MPI_SUCCESS || flag == 0) return code;
  value = static_cast<Integer>(key == MPI_WIN_BASE   ? reinterpret_cast<MPI_Aint>(address)
                               : key == MPI_WIN_SIZE ? *static_cast<MPI_Aint*>(address)
                                                     : *static_cast<int*>(address));
  return MPI_SUCCESS;
}

template <class Handle, class Integer>
int get_attribute(int (*get)(Handle, int, void*, int*), Handle owner, int key, Integer& value,
                  int& flag) {
  if (key >= MPI_TAG_UB && key <= MPI_WIN_MODEL)
    return get_predefined(get, owner, key, value, flag);
  const auto found = mpi::faces::find_attribute(kind_of(owner), owner, key);
  flag = found ? 1 : 0;
  if (found) value = static_cast<Integer>(found->as_integer());
  return MPI_SUCCESS;
}

}  // namespace

/// MPI_COMM_NULL_COPY_FN and its kin, which a program may also call itself.
#define ISOMER_PREDEFINED_CALLBACKS(prefix, Integer)                                         \
  extern "C" void prefix##_null_copy_fn_(const int*, const int*, Integer*, const Integer*,   \
                                         Integer*, int* flag, int* ierror) {                 \
    *flag = 0;                                                                               \
    *ierror = MPI_SUCCESS;                                                                   \
  }                                                                                          \
  extern "C" void prefix##_dup_fn_(const int*, const int*, Integer*, const Integer* in,      \
                                   Integer* out, int* flag, int* ierror) {                   \
    *out = *in;                                                                              \
    *flag = 1;                                                                               \
    *ierror = MPI_SUCCESS;                                                                   \
  }                                                                                          \
  extern "C" void prefix##_null_delete_fn_(const int*, const int*, const Integer*, Integer*, \
                                           int* ierror) {                                    \
    *ierror = MPI_SUCCESS;                                                                   \
  }

/// Each call is named twice: as Fortran's symbol has it, and as C does.
#define ISOMER_ATTRIBUTE_PROCEDURES(prefix, Handle, Integer, create, Create, set, Set, get, Get) \
  ISOMER_PREDEFINED_CALLBACKS(prefix, Integer)                                                   \
  extern "C" void p##create##_(CopyProcedure<Integer>* copy, DeleteProcedure<Integer>* erase,    \
                               int* key, const Integer* state, int* ierror) {                    \
    answer(#Create, mpi::no_handle, ierror, [&] {                                                \
      *key = create_keyval<Handle>(copy, erase, *state, prefix##_dup_fn_);                       \
      return MPI_SUCCESS;                                                                        \
    });                                                                                          \
  }                                                                                              \
  extern "C" void p##set##_(const int* number, const int* key, const Integer* value,             \
                            int* ierror) {                                                       \
    const auto owner = handle<Handle>(*number);                                                  \
    answer(#Set, error_owner(owner), ierror, [&] {                                               \
      mpi::faces::set_attribute(kind_of(owner), owner, our_keyval(*key),                         \
                                mpi::AttributeValue::of_integer(*value));                        \
      return MPI_SUCCESS;                                                                        \
    });                                                                                          \
  }                                                                                              \
  extern "C" void p##get##_(const int* number, const int* key, Integer* value, int* flag,        \
                            int* ierror) {                                                       \
    const auto owner = handle<Handle>(*number);                                                  \
    answer(#Get, error_owner(owner), ierror,                                                     \
           [&] { return get_attribute(P##Get, owner, our_keyval(*key), *value, *flag); });       \
  }                                                                                              \
  ISOMER_FORTRAN_NAMES(create) ISOMER_FORTRAN_NAMES(set) ISOMER_FORTRAN_NAMES(get)

ISOMER_ATTRIBUTE_PROCEDURES(mpi_comm, MPI_Comm, MPI_Aint, mpi_comm_create_keyval,
                            MPI_Comm_create_keyval, mpi_comm_set_attr, MPI_Comm_set_attr,
                            mpi_comm_get_attr, MPI_Comm_get_attr)
ISOMER_ATTRIBUTE_PROCEDURES(mpi_type, MPI_Datatype, MPI_Aint, mpi_type_create_keyval,
                            MPI_Type_create_keyval, mpi_type_set_attr, MPI_Type_set_attr,
                            mpi_type_get_attr, MPI_Type_get_attr)
ISOMER_ATTRIBUTE_PROCEDURES(mpi_win, MPI_Win, MPI_Aint, mpi_win_create_keyval,
                            MPI_Win_create_keyval, mpi_win_set_attr, MPI_Win_set_attr,
                            mpi_win_get_attr, MPI_Win_get_attr)
ISOMER_ATTRIBUTE_PROCEDURES(mpi, MPI_Comm, int, mpi_keyval_create, MPI_Keyval_create, mpi_attr_put,
                            MPI_Attr_put, mpi_attr_get, MPI_Attr_get)

}  // namespace isomer::fortran

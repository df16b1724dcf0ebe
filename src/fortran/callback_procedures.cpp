// The calls that take a procedure of the program's, other than those of attributes.
#include <limits>
#include <memory>

#include "fortran/procedure.hpp"
#include "fortran/strings.hpp"
#include "translation/handles.hpp"

namespace isomer::fortran {
namespace {

template <class Count>
using UserProcedure = void(void* in, void* inout, Count* count, int* datatype);

template <class Count>
void create_operation(UserProcedure<Count>* procedure, int commutative, int* op, int* ierror) {
  const auto apply = [procedure](void* left, void* right, MPI_Count count, MPI_Datatype type) {
    auto length = static_cast<Count>(count);
    int datatype = number_of(type);
    procedure(left, right, &length, &datatype);
  };
  answer("MPI_Op_create", mpi::no_handle, ierror, [&] {
    *op = number_of(
        mpi::faces::create_operation(apply, std::numeric_limits<Count>::max(), commutative != 0));
    return MPI_SUCCESS;
  });
}

using HandlerProcedure = void(int* owner, int* code);

template <class Handle>
void create_handler(const char* call, mpi::Object::Kind serves, HandlerProcedure* procedure,
                    int* handler, int* ierror) {
  const auto invoke = [procedure](void* owner, int& code) {
    int number = number_of(static_cast<Handle>(owner));
    int their_code = their_result(code);
    procedure(&number, &their_code);
    code = our_error_code(their_code);
  };
  answer(call, mpi::no_handle, ierror, [&] {
    *handler = number_of(mpi::faces::create_error_handler(serves, invoke));
    return MPI_SUCCESS;
  });
}

/// Calls `procedure`, whose last argument is its ierror, and returns that.
template <class Procedure, class... Arguments>
int code_of(Procedure* procedure, Arguments... arguments) {
  int code = MPI_SUCCESS;
  procedure(arguments..., &code);
  return our_error_code(code);
}

/// Programs expect these callbacks to see and change the variable that they gave as the state.
struct GeneralizedRequest {
  using Query = void(MPI_Aint* state, TheirStatus* status, int* ierror);
  using Free = void(MPI_Aint* state, int* ierror);
  using Cancel = void(MPI_Aint* state, int* is_complete, int* ierror);

  static int on_query(void* own, MPI_Status* status) {
    const auto& self = *static_cast<GeneralizedRequest*>(own);
    return with_their_status(
        status, [&](TheirStatus* theirs) { return code_of(self.query, self.state, theirs); });
  }

  static int on_free(void* own) {
    const std::unique_ptr<GeneralizedRequest> self(static_cast<GeneralizedRequest*>(own));
    return code_of(self->free, self->state);
  }

  static int on_cancel(void* own, int is_complete) {
    const auto& self = *static_cast<GeneralizedRequest*>(own);
    return code_of(self.cancel, self.state, &is_complete);
  }

  Query* query;
  Free* free;
  Cancel* cancel;
  MPI_Aint* state;
};

/// It stays registered until the process ends.
template <class Count>
struct Representation {
  using Convert = void(void* memory, int* datatype, Count* count, void* file, MPI_Offset* position,
                       MPI_Aint* state, int* ierror);
  using Extent = void(int* datatype, MPI_Aint* extent, MPI_Aint* state, int* ierror);

  template <Convert* Representation::*Which>
  static int on_convert(void* memory, MPI_Datatype type, Count count, void* file,
                        MPI_Offset position, void* own) {
    auto& self = *static_cast<Representation*>(own);
    int datatype = number_of(type);
    return code_of(self.*Which, memory, &datatype, &count, file, &position, &self.state);
  }

  static int on_extent(MPI_Datatype type, MPI_Aint* bytes, void* own) {
    auto& self = *static_cast<Representation*>(own);
    int datatype = number_of(type);
    return code_of(self.extent, &datatype, bytes, &self.state);
  }

  /// `none` is MPI_CONVERSION_FN_NULL.
  template <class Register>
  int register_by(Register* call, const std::string& name, Convert* none) const {
    auto kept = std::make_unique<Representation>(*this);
    const int code =
        call(name.c_str(), read != none ? on_convert<&Representation::read> : nullptr,
             write != none ? on_convert<&Representation::write> : nullptr, on_extent, kept.get());
    if (code == MPI_SUCCESS) static_cast<void>(kept.release());
    return code;
  }

  Convert* read;
  Convert* write;
  Extent* extent;
  MPI_Aint state;
};

}  // namespace

extern "C" void pmpi_op_create_(UserProcedure<int>* procedure, const int* commutative, int* op,
                                int* ierror) {
  create_operation(procedure, *commutative, op, ierror);
}
ISOMER_FORTRAN_NAMES(mpi_op_create)

extern "C" void pmpi_op_create_c_f08_(UserProcedure<MPI_Count>* procedure, const int* commutative,
                                      int* op, int* ierror) {
  create_operation(procedure, *commutative, op, ierror);
}
ISOMER_FORTRAN_TWIN(mpi_op_create_c_f08_)

#define ISOMER_HANDLER_PROCEDURE(name, Handle, kind)                                         \
  extern "C" void p##name##_(HandlerProcedure* procedure, int* handler, int* ierror) {       \
    create_handler<Handle>(#Handle "_create_errhandler", mpi::Object::Kind::kind, procedure, \
                           handler, ierror);                                                 \
  }                                                                                          \
  ISOMER_FORTRAN_NAMES(name)

ISOMER_HANDLER_PROCEDURE(mpi_comm_create_errhandler, MPI_Comm, communicator)
ISOMER_FORTRAN_ALIAS(mpi_errhandler_create_, mpi_comm_create_errhandler_)
ISOMER_HANDLER_PROCEDURE(mpi_file_create_errhandler, MPI_File, file)
ISOMER_HANDLER_PROCEDURE(mpi_session_create_errhandler, MPI_Session, session)
ISOMER_HANDLER_PROCEDURE(mpi_win_create_errhandler, MPI_Win, window)

extern "C" void pmpi_grequest_start_(GeneralizedRequest::Query* query,
                                     GeneralizedRequest::Free* free,
                                     GeneralizedRequest::Cancel* cancel, MPI_Aint* state,
                                     int* request, int* ierror) {
  using Own = GeneralizedRequest;
  answer("MPI_Grequest_start", mpi::no_handle, ierror, [&] {
    auto kept = std::make_unique<Own>(Own{query, free, cancel, state});
    const int code = PMPI_Grequest_start(Own::on_query, Own::on_free, Own::on_cancel, kept.get(),
                                         new_handle<MPI_Request>(request));
    if (code == MPI_SUCCESS) static_cast<void>(kept.release());
    return code;
  });
}
ISOMER_FORTRAN_NAMES(mpi_grequest_start)

/// The null conversion is only ever compared.
#define ISOMER_REPRESENTATION_PROCEDURE(symbol, Count, call, none)                        \
  extern "C" void none(void*, int*, Count*, void*, MPI_Offset*, MPI_Aint*, int* ierror) { \
    set_ierror(ierror, MPI_ERR_CONVERSION);                                               \
  }                                                                                       \
  extern "C" void p##symbol(const char* name, Representation<Count>::Convert* read,       \
                            Representation<Count>::Convert* write,                        \
                            Representation<Count>::Extent* extent, const MPI_Aint* state, \
                            int* ierror, std::size_t length) {                            \
    answer(#call, MPI_FILE_NULL, ierror, [&] {                                            \
      const Representation<Count> given{read, write, extent, *state};                     \
      return given.register_by(P##call, c_string(name, length), none);                    \
    });                                                                                   \
  }                                                                                       \
  ISOMER_FORTRAN_TWIN(symbol)

ISOMER_REPRESENTATION_PROCEDURE(mpi_register_datarep_, int, MPI_Register_datarep,
                                mpi_conversion_fn_null_)
ISOMER_FORTRAN_ALIAS(mpi_register_datarep_f08_, mpi_register_datarep_)
ISOMER_REPRESENTATION_PROCEDURE(mpi_register_datarep_c_f08_, MPI_Count, MPI_Register_datarep_c,
                                mpi_conversion_fn_null_c_)

}  // namespace isomer::fortran

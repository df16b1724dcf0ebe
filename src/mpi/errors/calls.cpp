#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/communicators/communicator.hpp"
#include "mpi/errors/boundary.hpp"
#include "mpi/errors/codes.hpp"

namespace isomer::mpi {

ISOMER_MPI_ANYTIME(Error_class, (int code, int* error_class),
                   { required(error_class, "errorclass") = class_of(code); })

ISOMER_MPI_ANYTIME(Error_string, (int code, char* string, int* length), {
  required(length, "resultlen") =
      write_string(describe(code), required(string, "string"), MPI_MAX_ERROR_STRING);
})

ISOMER_MPI_ANYTIME(Add_error_class, (int* error_class), {
  int& added = required(error_class, "errorclass");
  added = add_error_class();
})

ISOMER_MPI_ANYTIME(Add_error_code, (int error_class, int* code), {
  int& added = required(code, "errorcode");
  added = add_error_code(error_class);
})

ISOMER_MPI_ANYTIME(Add_error_string, (int code, const char* string),
                   { add_error_string(code, &required(string, "string")); })

ISOMER_MPI_ANYTIME(Remove_error_class, (int error_class), { remove_error_class(error_class); })
ISOMER_MPI_ANYTIME(Remove_error_code, (int code), { remove_error_code(code); })
ISOMER_MPI_ANYTIME(Remove_error_string, (int code), { remove_error_string(code); })

ISOMER_MPI_CALL(Comm_create_errhandler,
                (MPI_Comm_errhandler_function * function, MPI_Errhandler* handler), no_handle, {
                  give_new_handler(reinterpret_cast<HandlerFunction*>(function),
                                   "comm_errhandler_fn", Communicator::kind, handler);
                })

ISOMER_MPI_CALL(Comm_set_errhandler, (MPI_Comm comm, MPI_Errhandler handler), comm, {
  communicator_of(comm).set_error_handler(error_handler_of(handler));
  if (comm == MPI_COMM_SELF) self_has_chosen_handler = true;
})

ISOMER_MPI_CALL(Comm_get_errhandler, (MPI_Comm comm, MPI_Errhandler* handler), comm, {
  MPI_Errhandler& given = required(handler, "errhandler");
  given = give_handle(*communicator_of(comm).error_handler());
})

ISOMER_MPI_CALL(Comm_call_errhandler, (MPI_Comm comm, int code), comm, {
  communicator_of(comm).raise(code, "MPI_Comm_call_errhandler", describe_raised(code));
})

ISOMER_MPI_ANYTIME(Errhandler_free, (MPI_Errhandler * handler), {
  error_handler_of(required(handler, "errhandler")).drop_handle();
  *handler = MPI_ERRHANDLER_NULL;
})

}  // namespace isomer::mpi

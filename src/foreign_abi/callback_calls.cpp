// The C calls that take a function of the program's, which must see its own ABI when it is called.
#include <limits>
#include <memory>

#include "foreign_abi/call.hpp"

namespace isomer::translation {
namespace {

using Kind = mpi::Object::Kind;

/// Stores what `make` returns.
template <class Place, class Make>
int give_made(const char* call, Place* place, const char* name, Make make) {
  return their_result(guarded(call, mpi::no_handle, [&] {
    Place& result = required(place, name);
    result = make();
    return MPI_SUCCESS;
  }));
}

template <class Count>
using TheirOperation = void(void* in, void* inout, Count* count, Their<MPI_Datatype>* datatype);

template <class Count>
Their<MPI_Op> make_operation(TheirOperation<Count>* function, int commutative) {
  required(function, "user_fn");
  const auto apply = [function](void* left, void* right, MPI_Count count, MPI_Datatype type) {
    auto length = static_cast<Count>(count);
    Their<MPI_Datatype> datatype = in_c(type);
    function(left, right, &length, &datatype);
  };
  return in_c(
      mpi::faces::create_operation(apply, std::numeric_limits<Count>::max(), commutative != 0));
}

template <class Handle>
using TheirHandler = void(Their<Handle>* owner, int* code, ...);

template <class Handle>
Their<MPI_Errhandler> make_handler(Kind serves, TheirHandler<Handle>* function) {
  required(function, "the handler's function");
  const auto invoke = [function](void* handle, int& code) {
    Their<Handle> owner = in_c(static_cast<Handle>(handle));
    int their_code = their_result(code);
    function(&owner, &their_code, "", nullptr);  // Open MPI's handlers may read a message
    code = our_error_code(their_code);
  };
  return in_c(mpi::faces::create_error_handler(serves, invoke));
}

template <class Handle>
using TheirCopy = int(Their<Handle> owner, int key, void* state, void* in, void* out, int* flag);
template <class Handle>
using TheirDelete = int(Their<Handle> owner, int key, void* value, void* state);

/// MPICH's predefined callbacks that do nothing are null.
template <class Handle>
int make_keyval(Kind serves, TheirCopy<Handle>* copy, TheirDelete<Handle>* erase, void* state) {
  const mpi::CopyAttribute copying = [=](void* owner, int key, const mpi::AttributeValue& original,
                                         std::optional<mpi::AttributeValue>& duplicate) {
    void* out = nullptr;
    int is_copied = 0;
    const int code = copy(in_c(static_cast<Handle>(owner)), key, state, original.as_address(),
                          static_cast<void*>(&out), &is_copied);
    // An integer that Fortran has set stays one if it is merely duplicated.
    if (is_copied != 0)
      duplicate = out == original.as_address() ? original : mpi::AttributeValue(out);
    return our_error_code(code);
  };
  const mpi::DeleteAttribute deleting = [=](void* owner, int key,
                                            const mpi::AttributeValue& value) {
    return our_error_code(erase(in_c(static_cast<Handle>(owner)), key, value.as_address(), state));
  };
  return mpi::faces::create_keyval(serves, copy != nullptr ? copying : nullptr,
                                   erase != nullptr ? deleting : nullptr);
}

struct TheirRequest {
  using Query = int(void* state, TheirStatus* status);
  using Free = int(void* state);
  using Cancel = int(void* state, int is_complete);

  static int on_query(void* own, MPI_Status* status) {
    const auto& self = *static_cast<TheirRequest*>(own);
    return our_error_code(with_their_status(
        status, [&](TheirStatus* theirs) { return self.query(self.state, theirs); }));
  }

  static int on_free(void* own) {
    const std::unique_ptr<TheirRequest> self(static_cast<TheirRequest*>(own));
    return our_error_code(self->free(self->state));
  }

  static int on_cancel(void* own, int is_complete) {
    const auto& self = *static_cast<TheirRequest*>(own);
    return our_error_code(self.cancel(self.state, is_complete));
  }

  Query* query;
  Free* free;
  Cancel* cancel;
  void* state;
};

/// It stays registered until the process ends.
template <class Count>
struct TheirRepresentation {
  using Convert = int(void* memory, Their<MPI_Datatype> datatype, Count count, void* file,
                      MPI_Offset position, void* state);
  using Extent = int(Their<MPI_Datatype> datatype, MPI_Aint* extent, void* state);

  template <Convert* TheirRepresentation::*Which>
  static int on_convert(void* memory, MPI_Datatype type, Count count, void* file,
                        MPI_Offset position, void* own) {
    const auto& self = *static_cast<TheirRepresentation*>(own);
    return our_error_code((self.*Which)(memory, in_c(type), count, file, position, self.state));
  }

  static int on_extent(MPI_Datatype type, MPI_Aint* bytes, void* own) {
    const auto& self = *static_cast<TheirRepresentation*>(own);
    return our_error_code(self.extent(in_c(type), bytes, self.state));
  }

  template <class Register>
  int register_by(Register* call, const char* name) const {
    using Self = TheirRepresentation;
    auto kept = std::make_unique<Self>(*this);
    const int code = call(name, read != nullptr ? on_convert<&Self::read> : nullptr,
                          write != nullptr ? on_convert<&Self::write> : nullptr,
                          extent != nullptr ? on_extent : nullptr, kept.get());
    if (code == MPI_SUCCESS) static_cast<void>(kept.release());
    return code;
  }

  Convert* read;
  Convert* write;
  Extent* extent;
  void* state;
};

}  // namespace

#define ISOMER_FOREIGN_OPERATION(name, Count)                                               \
  ISOMER_FOREIGN_CALL(int, name,                                                            \
                      (TheirOperation<Count> * function, int commute, Their<MPI_Op>* op)) { \
    return give_made(#name, op, "op", [&] { return make_operation(function, commute); });   \
  }

ISOMER_FOREIGN_OPERATION(MPI_Op_create, int)
ISOMER_FOREIGN_OPERATION(MPI_Op_create_c, MPI_Count)

#define ISOMER_FOREIGN_HANDLER(name, Handle, kind)                                       \
  ISOMER_FOREIGN_CALL(int, name,                                                         \
                      (TheirHandler<Handle> * function, Their<MPI_Errhandler> * made)) { \
    return give_made(#name, made, "errhandler",                                          \
                     [&] { return make_handler<Handle>(Kind::kind, function); });        \
  }

ISOMER_FOREIGN_HANDLER(MPI_Comm_create_errhandler, MPI_Comm, communicator)
ISOMER_FOREIGN_ALIAS(MPI_Errhandler_create, MPI_Comm_create_errhandler)
ISOMER_FOREIGN_HANDLER(MPI_File_create_errhandler, MPI_File, file)
ISOMER_FOREIGN_HANDLER(MPI_Session_create_errhandler, MPI_Session, session)
ISOMER_FOREIGN_HANDLER(MPI_Win_create_errhandler, MPI_Win, window)

#define ISOMER_FOREIGN_KEYVAL(name, Handle, kind)                                                  \
  ISOMER_FOREIGN_CALL(                                                                             \
      int, name, (TheirCopy<Handle> * copy, TheirDelete<Handle> * erase, int* key, void* state)) { \
    return give_made(#name, key, "keyval",                                                         \
                     [&] { return make_keyval<Handle>(Kind::kind, copy, erase, state); });         \
  }

ISOMER_FOREIGN_KEYVAL(MPI_Comm_create_keyval, MPI_Comm, communicator)
ISOMER_FOREIGN_ALIAS(MPI_Keyval_create, MPI_Comm_create_keyval)
ISOMER_FOREIGN_KEYVAL(MPI_Type_create_keyval, MPI_Datatype, datatype)
ISOMER_FOREIGN_KEYVAL(MPI_Win_create_keyval, MPI_Win, window)

ISOMER_FOREIGN_CALL(int, MPI_Grequest_start,
                    (TheirRequest::Query * query, TheirRequest::Free* free,
                     TheirRequest::Cancel* cancel, void* state, Their<MPI_Request>* request)) {
  using Own = TheirRequest;
  return their_result(guarded("MPI_Grequest_start", mpi::no_handle, [&] {
    auto kept = std::make_unique<Own>(Own{required(query, "query_fn"), required(free, "free_fn"),
                                          required(cancel, "cancel_fn"), state});
    const int code = PMPI_Grequest_start(Own::on_query, Own::on_free, Own::on_cancel, kept.get(),
                                         new_handle<MPI_Request>(request));
    if (code == MPI_SUCCESS) static_cast<void>(kept.release());
    return code;
  }));
}

#define ISOMER_FOREIGN_REPRESENTATION(name, Count)                                                 \
  ISOMER_FOREIGN_CALL(int, name,                                                                   \
                      (const char* datarep, TheirRepresentation<Count>::Convert* read,             \
                       TheirRepresentation<Count>::Convert* write,                                 \
                       TheirRepresentation<Count>::Extent* extent, void* state)) {                 \
    return their_result(guarded(#name, MPI_FILE_NULL, [&] {                                        \
      return TheirRepresentation<Count>{read, write, extent, state}.register_by(P##name, datarep); \
    }));                                                                                           \
  }

ISOMER_FOREIGN_REPRESENTATION(MPI_Register_datarep, int)
ISOMER_FOREIGN_REPRESENTATION(MPI_Register_datarep_c, MPI_Count)

}  // namespace isomer::translation

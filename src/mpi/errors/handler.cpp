#include "mpi/errors/handler.hpp"

#include <fmt/format.h>

#include <mutex>

#include "mpi/calls/arguments.hpp"
#include "mpi/errors/codes.hpp"
#include "mpi/errors/failure.hpp"
#include "util/immortal.hpp"

namespace isomer::mpi {
namespace {

Immortal<ErrorHandler> errors_are_fatal(MPI_ERRORS_ARE_FATAL);
Immortal<ErrorHandler> errors_abort(MPI_ERRORS_ABORT);
Immortal<ErrorHandler> errors_return(MPI_ERRORS_RETURN);

/// One thread may replace an object's handler while another meets an error on it.
std::mutex handler_mutex;

}  // namespace

int ErrorHandler::invoke(void* owner, int code, const char* call, std::string_view text) const {
  if (function_) {
    function_(owner, code);
  } else if (this != &*errors_return) {
    // A job cannot go on without some of its ranks, so MPI_ERRORS_ABORT ends them all too.
    die_of_error(code, call, text);
  }
  return code;
}

ErrorHandler& error_handler_of(MPI_Errhandler handle) {
  for (ErrorHandler* const predefined : {&*errors_are_fatal, &*errors_abort, &*errors_return}) {
    if (predefined->handle() == handle) return *predefined;
  }
  if (auto* const handler = Object::behind<ErrorHandler>(handle)) return *handler;
  fail_handle({MPI_ERR_ERRHANDLER, "error handler", "MPI_ERRHANDLER_NULL"}, handle,
              MPI_ERRHANDLER_NULL);
}

void give_new_handler(HandlerFunction* function, const char* name, Object::Kind kind,
                      MPI_Errhandler* handler) {
  MPI_Errhandler& given = required(handler, "errhandler");
  required(function, name);
  const auto call = [function](void* owner, int& code) {
    function(static_cast<void*>(&owner), &code);
  };
  given = give_handle(*make_object<ErrorHandler>(call, kind));
}

HandlerOwner::HandlerOwner(Kind kind, void* predefined_handle)
    : Object(kind, predefined_handle), handler_(*errors_are_fatal) {}

Ref<ErrorHandler> HandlerOwner::error_handler() const {
  const std::lock_guard guard(handler_mutex);
  return handler_;
}

int HandlerOwner::raise(int code, const char* call, std::string_view text) const {
  const std::string_view name = label();
  fmt::memory_buffer whole;  // as in `report`
  if (!name.empty() && text.find(name.substr(name.find('\''))) == text.npos) {
    fmt::format_to(fmt::appender(whole), "{}, on {}", text, name);
    text = {whole.data(), whole.size()};
  }
  return error_handler()->invoke(untyped_handle(), code, call, text);
}

void HandlerOwner::set_error_handler(ErrorHandler& handler) {
  if (!handler.serves(object_kind())) {
    fail(MPI_ERR_ERRHANDLER, "error handler {} was made for another kind of object",
         static_cast<const void*>(handler.handle()));
  }
  const std::lock_guard guard(handler_mutex);
  handler_ = Ref(handler);
}

}  // namespace isomer::mpi

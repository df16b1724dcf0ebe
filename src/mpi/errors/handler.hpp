// Error handlers, and the objects that have one.
#pragma once

#include <mpi.h>

#include <functional>
#include <string_view>

#include "mpi/calls/object.hpp"

namespace isomer::mpi {

class ErrorHandler final : public Object {
 public:
  using Handle = MPI_Errhandler;
  static constexpr Kind kind = Kind::error_handler;

  /// The user's function, in whatever language. It may change the code.
  using Function = std::function<void(void* handle, int& code)>;

  explicit ErrorHandler(Handle predefined) noexcept : Object(kind, predefined) {}
  ErrorHandler(Function function, Kind serves) noexcept
      : Object(kind, nullptr), function_(std::move(function)), serves_(serves) {}

  Handle handle() const noexcept { return static_cast<Handle>(untyped_handle()); }
  bool serves(Kind owner) const noexcept { return is_predefined() || owner == serves_; }

  /// Ends the job, calls the user's function with `owner`, or does nothing. Gives the code for the
  /// call to return, which the user's function may have changed.
  int invoke(void* owner, int code, const char* call, std::string_view text) const;

 private:
  Function function_;
  Kind serves_ = Kind::none;
};

ErrorHandler& error_handler_of(MPI_Errhandler handle);

/// The shape of C's handlers for any kind of handle.
using HandlerFunction = void(void* handle, int* code, ...);

/// For objects of one `kind`. `name` is what the standard calls the argument `function`.
void give_new_handler(HandlerFunction* function, const char* name, Object::Kind kind,
                      MPI_Errhandler* handler);

/// A communicator, a window, a file or a session. It starts with MPI_ERRORS_ARE_FATAL.
class HandlerOwner : public Object {
 public:
  Ref<ErrorHandler> error_handler() const;
  void set_error_handler(ErrorHandler& handler);

  /// Such as "the window 'halo'", which the text of a fatal error then names; or nothing.
  virtual std::string_view label() const noexcept { return {}; }

  int raise(int code, const char* call, std::string_view text) const;

 protected:
  HandlerOwner(Kind kind, void* predefined_handle);

 private:
  Ref<ErrorHandler> handler_;
};

}  // namespace isomer::mpi

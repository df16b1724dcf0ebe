// An error on its way to the boundary of the public call.
#pragma once

#include <fmt/core.h>

#include <string>

#include "mpi/errors/handler.hpp"
#include "util/error.hpp"

namespace isomer::mpi {

/// Of other exceptions, `Truncation`, `Shortfall` and std::bad_alloc have their classes, and the
/// rest count as MPI_ERR_OTHER.
class Failure : public Error {
 public:
  Failure(int code, const std::string& text, Ref<const HandlerOwner> owner)
      : Error(text), code_(code), owner_(std::move(owner)) {}

  int code() const noexcept { return code_; }

  /// If set, its handler applies instead of the one that the call names.
  const Ref<const HandlerOwner>& owner() const noexcept { return owner_; }

 private:
  int code_;
  Ref<const HandlerOwner> owner_;
};

int error_class_of(const std::exception& error) noexcept;

[[noreturn, gnu::cold]] void throw_failure(const HandlerOwner* owner, int code,
                                           fmt::string_view text, fmt::format_args args);

/// `code` is an error class. The text names the offending value; the boundary adds call and rank.
template <class... Args>
[[noreturn, gnu::cold, gnu::noinline]] void fail(int code, fmt::format_string<Args...> text,
                                                 Args... args) {
  throw_failure(nullptr, code, text, fmt::make_format_args(args...));
}

/// For a call that learns the communicator or window on its way, as from a request.
template <class... Args>
[[noreturn, gnu::cold, gnu::noinline]] void fail_on(const HandlerOwner& owner, int code,
                                                    fmt::format_string<Args...> text,
                                                    Args... args) {
  throw_failure(&owner, code, text, fmt::make_format_args(args...));
}

/// How to speak of one kind of handle.
struct HandleNames {
  int error_class;
  const char* noun;
  const char* null_name;
};

[[noreturn, gnu::cold]] void fail_handle(const HandleNames& names, const void* handle,
                                         const void* null_handle);

}  // namespace isomer::mpi

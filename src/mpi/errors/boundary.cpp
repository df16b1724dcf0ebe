// What becomes of an exception that reaches a public call.
#include "mpi/errors/boundary.hpp"

#include <cstddef>
#include <new>
#include <utility>

#include "mpi/calls/call.hpp"
#include "mpi/communicators/communicator.hpp"
#include "mpi/errors/codes.hpp"
#include "util/error.hpp"

namespace isomer::mpi {

namespace {

const ErrorHandler* find_given_handler(const GivenHandler& given) {
  try {
    const ErrorHandler& handler = error_handler_of(given.handler);
    return handler.serves(given.kind) ? &handler : nullptr;
  } catch (const Failure&) {
    return nullptr;
  }
}

/// It has no destructor, since registering one takes memory, and the error may be a lack of that.
std::exception_ptr& kept_error() noexcept {
  alignas(std::exception_ptr) static thread_local std::byte room[sizeof(std::exception_ptr)];
  static thread_local auto* const kept = new (room) std::exception_ptr;
  return *kept;
}

/// Programs older than MPI 4.0 set only MPI_COMM_WORLD's handler, and expect it to get these
/// errors. Null if there are only sessions.
const HandlerOwner* owner_of_stray_errors() {
  return self_has_chosen_handler ? self_communicator : world_communicator;
}

}  // namespace

std::atomic<bool> self_has_chosen_handler{false};

void keep_caught_error() noexcept { kept_error() = std::current_exception(); }

void rethrow_kept_error() { std::rethrow_exception(std::exchange(kept_error(), nullptr)); }

int deliver(const char* call, const HandlerOwner* owner, const std::exception& error,
            const GivenHandler* given) {
  const int code = error_class_of(error);
  const bool lacks_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  const char* const text = lacks_memory ? limit_remarks::out_of_memory : error.what();
  const auto* const failure = dynamic_cast<const Failure*>(&error);
  if (failure != nullptr && failure->owner()) owner = &*failure->owner();
  remember_error(code, call, text);
  if (const ErrorHandler* const handler = given != nullptr ? find_given_handler(*given) : nullptr) {
    return handler->invoke(given->null_handle, code, call, text);
  }
  if (owner == nullptr) owner = owner_of_stray_errors();
  if (current_phase != Phase::running || owner == nullptr) die_of_error(code, call, text);
  const auto* const in_status = dynamic_cast<const FailureInStatus*>(&error);
  const int shown = in_status != nullptr ? in_status->cause : code;
  const int left = owner->raise(shown, call, text);
  return left == shown ? code : left;
}

int handle_error(const char* call, MPI_Comm comm, const std::exception& error) {
  return deliver(call, current_phase == Phase::running ? find_communicator(comm) : nullptr, error);
}

int handle_error(const char* call, GivenHandler given, const std::exception& error) {
  return deliver(call, nullptr, error, &given);
}

int handle_error(const char* call, NoHandle /*none*/, const std::exception& error) {
  return deliver(call, nullptr, error);
}

}  // namespace isomer::mpi

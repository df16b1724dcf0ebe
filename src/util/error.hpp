// Errors travel as exceptions up to the public call, which knows its own name and reports them.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <string_view>

namespace isomer {

/// Its text names the offending value. The call and the rank are added where it is reported.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A peer sent more than there was room for, or less than it had to. MPI has error classes for
/// these.
class Truncation : public Error {
 public:
  using Error::Error;
};
class Shortfall : public Error {
 public:
  using Error::Error;
};

template <class... Args>
[[noreturn, gnu::cold, gnu::noinline]] void fail(fmt::format_string<Args...> text, Args... args) {
  throw Error(fmt::vformat(text, fmt::make_format_args(args...)));
}

/// What a message says of a limit of the process, wherever that is met.
namespace limit_remarks {

// These follow the reason.
constexpr const char* descriptors = " (see the limit on descriptors, ulimit -n)";
constexpr const char* memory = " (see the limits on memory, ulimit -v and -d)";
constexpr const char* locked_memory = " (see the limit on locked memory, ulimit -l)";
constexpr const char* threads = " (see ulimit -u, -v, -d and -s)";

/// The whole text for `std::bad_alloc`.
constexpr const char* out_of_memory =
    "out of memory (see the limit on address space, ulimit -v, and on data, ulimit -d)";

}  // namespace limit_remarks

/// Fails with "cannot <attempt>: <errno's text>", and names the resource limit that was met.
[[noreturn, gnu::cold]] void fail_system_call(std::string_view attempt);

/// Prints "isomer: rank R: <call>: <text>" in one write.
void report(std::string_view call, std::string_view text) noexcept;

/// Gives text such as "at heat.f90:12" for the call that this thread is in, or none. It may be
/// null.
extern std::string (*find_source_line)();

/// Writes out what another language's runtime holds back, before `end_job`. It may be null.
extern void (*flush_foreign_output)();

/// Reports, with the source line if it is known, then ends the whole job with status 1.
[[noreturn, gnu::cold]] void die(std::string_view call, std::string_view text) noexcept;

/// Inside a catch block: dies with the text of the exception in flight.
[[noreturn, gnu::cold]] void die_of_exception(const char* call) noexcept;

/// Flushes this rank's output and ends every rank. The job exits with `status`.
[[noreturn]] void end_job(int status) noexcept;

/// Tells this layer who we are and how to end the other ranks; -1 and null outside a job.
void set_job_identity(int rank, void (*end_all_ranks)(int status)) noexcept;

/// The boundary of a public call that has no way to return an error.
template <class Body>
[[gnu::always_inline]] inline auto or_die(const char* call, Body body) {
  try {
    return body();
  } catch (const std::exception&) {  // anything else, such as a thread's cancellation, passes
    die_of_exception(call);
  }
}

}  // namespace isomer

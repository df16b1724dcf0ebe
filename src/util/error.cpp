#include "util/error.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <new>
#include <system_error>

#include "util/standard_streams.hpp"

namespace isomer {
namespace {

std::atomic<int> own_rank{-1};
std::atomic<void (*)(int)> end_other_ranks{nullptr};

std::string_view limit_behind(int error) {
  switch (error) {
    case ETOOMANYREFS:
    case EMFILE: return limit_remarks::descriptors;
    case ENOMEM: return " (see the limits on memory, ulimit -v and -d, and vm.max_map_count)";
    case EFBIG: return " (see the limit on file size, ulimit -f)";
    default: return "";
  }
}

/// Empty also for lack of memory, which may be what is being reported.
std::string with_source_line(std::string_view text) noexcept try {
  const std::string line = find_source_line != nullptr ? find_source_line() : "";
  return line.empty() ? "" : fmt::format("{}, called {}", text, line);
} catch (const std::exception&) {
  return {};
}

}  // namespace

std::string (*find_source_line)() = nullptr;
void (*flush_foreign_output)() = nullptr;

void fail_system_call(std::string_view attempt) {
  const int error = errno;
  fail("cannot {}: {}{}", attempt, std::generic_category().message(error), limit_behind(error));
}

void report(std::string_view call, std::string_view text) noexcept {
  const int rank = own_rank;
  fmt::memory_buffer line;  // a short one needs no heap, which may be what has run out
  rank < 0 ? fmt::format_to(fmt::appender(line), "isomer: {}: {}\n", call, text)
           : fmt::format_to(fmt::appender(line), "isomer: rank {}: {}: {}\n", rank, call, text);
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, line.data(), line.size());
}

void die(std::string_view call, std::string_view text) noexcept {
  const std::string placed = with_source_line(text);
  report(call, placed.empty() ? text : placed);
  end_job(1);
}

void die_of_exception(const char* call) noexcept {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    die(call, limit_remarks::out_of_memory);
  } catch (const std::exception& error) {
    die(call, error.what());
  }
}

void end_job(int status) noexcept {
  flush_output();
  if (flush_foreign_output != nullptr) flush_foreign_output();
  if (auto* const end = end_other_ranks.load()) end(status);
  _exit(status);
}

void set_job_identity(int rank, void (*end_all_ranks)(int)) noexcept {
  own_rank = rank;
  end_other_ranks = end_all_ranks;
}

}  // namespace isomer

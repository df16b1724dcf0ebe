#include "mpi/errors/codes.hpp"

#include <fmt/format.h>
#include <mpi.h>

#include <array>
#include <map>
#include <mutex>
#include <optional>

#include "mpi/errors/failure.hpp"
#include "platform/cpu.hpp"
#include "util/error.hpp"
#include "util/immortal.hpp"

namespace isomer::mpi {
namespace {

struct AddedCode {
  int error_class;  // a class is its own
  std::optional<std::string> text{};
};

std::mutex codes_mutex;
Immortal<std::map<int, AddedCode>> added_codes;

/// Has no destructor, since a program may still meet errors in its exit handlers.
struct LatestError {
  int code;
  std::array<char, MPI_MAX_ERROR_STRING> text;
};
alignas(thread_local_alignment) thread_local LatestError latest_error;

AddedCode& added_code(int code) {
  const auto found = added_codes->find(code);
  if (found != added_codes->end()) return found->second;
  if (const StandardClass* const standard = find_standard_class(code)) {
    fail(MPI_ERR_ARG, "{} is predefined and cannot be changed", standard->name);
  }
  fail(MPI_ERR_ARG, "{} is not an error code", code);
}

int next_code() {
  return (added_codes->empty() ? MPI_ERR_LASTCODE : added_codes->rbegin()->first) + 1;
}

void erase_code(int code) {
  if (added_code(code).text) fail(MPI_ERR_ARG, "error code {} still has its string", code);
  added_codes->erase(code);
}

}  // namespace

bool is_error_code(int code) {
  const std::lock_guard guard(codes_mutex);
  return find_standard_class(code) != nullptr || added_codes->contains(code);
}

int last_used_code() {
  const std::lock_guard guard(codes_mutex);
  int last = MPI_ERR_LASTCODE;
  for (const auto& [code, added] : *added_codes) {
    if (added.error_class == code) last = code;
  }
  return last;
}

int class_of(int code) {
  if (find_standard_class(code) != nullptr) return code;
  const std::lock_guard guard(codes_mutex);
  return added_code(code).error_class;
}

std::string describe(int code) {
  if (const StandardClass* const standard = find_standard_class(code)) {
    std::string text = fmt::format("{}: {}", standard->name, standard->meaning);
    if (code == MPI_SUCCESS || code != latest_error.code) return text;
    return fmt::format("{} (last in {})", text, latest_error.text.data());
  }
  const std::lock_guard guard(codes_mutex);
  return added_code(code).text.value_or("");
}

std::string describe_raised(int code) {
  const std::lock_guard guard(codes_mutex);
  const auto found = added_codes->find(code);
  const char* const fallback = "the program raised an error";
  return found != added_codes->end() ? found->second.text.value_or(fallback) : fallback;
}

void remember_error(int code, const char* call, std::string_view text) {
  latest_error.code = code;
  // This allocates nothing, since the error may be a lack of memory.
  auto& room = latest_error.text;
  *fmt::format_to_n(room.data(), room.size() - 1, "{}: {}", call, text).out = '\0';
}

void die_of_error(int code, const char* call, std::string_view text) {
  const StandardClass* const standard = find_standard_class(code);
  fmt::memory_buffer whole;  // as in `report`
  standard != nullptr ? fmt::format_to(fmt::appender(whole), "{} ({})", text, standard->name)
                      : fmt::format_to(fmt::appender(whole), "{} (error code {})", text, code);
  die(call, {whole.data(), whole.size()});
}

int add_error_class() {
  const std::lock_guard guard(codes_mutex);
  const int code = next_code();
  (*added_codes)[code] = {code};
  return code;
}

int add_error_code(int error_class) {
  if (error_class == MPI_SUCCESS || class_of(error_class) != error_class) {
    fail(MPI_ERR_ARG, "{} is not an error class", error_class);
  }
  const std::lock_guard guard(codes_mutex);
  const int code = next_code();
  (*added_codes)[code] = {error_class};
  return code;
}

void add_error_string(int code, std::string_view text) {
  if (text.size() > MPI_MAX_ERROR_STRING) {
    fail(MPI_ERR_ARG, "a string of {} characters does not fit MPI_MAX_ERROR_STRING", text.size());
  }
  const std::lock_guard guard(codes_mutex);
  added_code(code).text = text;
}

void remove_error_class(int error_class) {
  const std::lock_guard guard(codes_mutex);
  if (added_code(error_class).error_class != error_class) {
    fail(MPI_ERR_ARG, "{} is an error code, not a class", error_class);
  }
  for (const auto& [code, added] : *added_codes) {
    if (added.error_class == error_class && code != error_class) {
      fail(MPI_ERR_ARG, "error class {} still has code {}", error_class, code);
    }
  }
  erase_code(error_class);
}

void remove_error_code(int code) {
  const std::lock_guard guard(codes_mutex);
  if (added_code(code).error_class == code) {
    fail(MPI_ERR_ARG, "{} is an error class, not a code", code);
  }
  erase_code(code);
}

void remove_error_string(int code) {
  const std::lock_guard guard(codes_mutex);
  std::optional<std::string>& text = added_code(code).text;
  if (!text) fail(MPI_ERR_ARG, "error code {} has no string", code);
  text.reset();
}

}  // namespace isomer::mpi

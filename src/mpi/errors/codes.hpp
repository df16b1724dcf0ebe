// Error codes and their texts. The library's own codes are the standard's classes themselves.
#pragma once

#include <string>
#include <string_view>

namespace isomer::mpi {

struct StandardClass {
  const char* name;
  const char* meaning;
};

/// Null if `code` is not one of the standard's classes.
const StandardClass* find_standard_class(int code) noexcept;

bool is_error_code(int code);

/// The value of MPI_LASTUSEDCODE: the greatest class, which added codes may exceed.
int last_used_code();

/// These fail if `code` is neither the standard's nor one that the program has added.
int class_of(int code);
std::string describe(int code);

/// The text of an error that the program raises itself, with any code at all.
std::string describe_raised(int code);

/// Until this thread's next error, `describe(code)` also says what went wrong in this one.
void remember_error(int code, const char* call, std::string_view text);

/// Ends the job with one line that names the rank, the call, the text and the class.
[[noreturn]] void die_of_error(int code, const char* call, std::string_view text);

/// The program's own classes and codes, which follow MPI_ERR_LASTCODE. Any thread may call these.
int add_error_class();
int add_error_code(int error_class);
void add_error_string(int code, std::string_view text);
void remove_error_class(int error_class);
void remove_error_code(int code);
void remove_error_string(int code);

}  // namespace isomer::mpi

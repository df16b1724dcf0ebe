// The variables that ranks get. Lists of them hold "NAME=value".
#pragma once

#include <optional>
#include <string_view>

#include "command_line.hpp"

namespace isomer::oshrun {

std::string_view name_of(std::string_view variable);
std::optional<std::string> value_in(const Words& environment, std::string_view name);

enum class End : bool { first, last };

/// "NAME=" and the list that the variable holds, with `item` at one end. A launcher inside a job
/// finds it there already, and adds nothing.
std::string with_item(const Words& environment, const char* name, const std::string& item, End end,
                      const char* separator);

Words own_environment();

/// Sets each of `variables`.
void assign(Words& environment, const Words& variables);

struct JobEnvironment {
  Words inherited;  // the launcher's own, which may be withheld or may not reach another host
  Words job_wide;   // reach every rank, however and wherever it starts, and override those
  Passing passing;  // for programs that make no choice of their own
};

/// What the options alone give. On another host they name all that has been composed.
JobEnvironment environment_from_options(const Request& request, Words inherited);

/// Whether an inherited variable is sent to that program's ranks through `ssh`.
bool is_sent_to_hosts(std::string_view name, const Program& program,
                      const JobEnvironment& environment);

/// For the ranks of one program, whose own variables override all others.
Words environment_for(const Program& program, const JobEnvironment& environment);

}  // namespace isomer::oshrun

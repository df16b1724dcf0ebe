// The variables that ranks get. Lists of them hold "NAME=value".
#pragma once

#include <optional>
#include <string_view>

#include "command_line.hpp"

namespace isomer::oshrun {

std::string_view name_of(std::string_view variable);
std::optional<std::string> value_in(const Words& environment, std::string_view name);

/// Sets each of `variables`.
void assign(Words& environment, const Words& variables);

struct JobEnvironment {
  Words inherited;  // the launcher's own, which may be withheld or may not reach another host
  Words job_wide;   // reach every rank, however and wherever it starts, and override those
};

/// The one place that decides what is job-wide. It runs once for a job, on the launcher's host.
JobEnvironment compose_environment(const Request& request, Words inherited);

/// For the ranks of one program, whose own variables override all others.
Words environment_for(const Program& program, const JobEnvironment& environment);

}  // namespace isomer::oshrun

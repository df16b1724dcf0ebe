#include "environment.hpp"

#include <algorithm>

namespace isomer::oshrun {

std::string_view name_of(std::string_view variable) {
  return variable.substr(0, variable.find('='));
}

std::optional<std::string> value_in(const Words& environment, std::string_view name) {
  const auto found = std::ranges::find(environment, name, name_of);
  if (found == environment.end() || found->size() == name.size()) return std::nullopt;
  return found->substr(name.size() + 1);
}

void assign(Words& environment, const Words& variables) {
  for (const std::string& variable : variables) {
    const std::string_view name = name_of(variable);
    std::erase_if(environment, [&](const std::string& old) { return name_of(old) == name; });
    environment.push_back(variable);
  }
}

JobEnvironment compose_environment(const Request& request, Words inherited) {
  JobEnvironment environment{std::move(inherited), {}};
  for (const std::string& variable : environment.inherited) {
    if (std::ranges::count(request.exported_names, name_of(variable)) != 0) {
      environment.job_wide.push_back(variable);
    }
  }
  assign(environment.job_wide, request.variables);
  return environment;
}

Words environment_for(const Program& program, const JobEnvironment& environment) {
  Words variables = environment.inherited;
  assign(variables, environment.job_wide);
  assign(variables, program.variables);
  return variables;
}

}  // namespace isomer::oshrun

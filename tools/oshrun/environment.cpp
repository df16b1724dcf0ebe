#include "environment.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

namespace isomer::oshrun {
namespace {

// In these lists a last star stands for any ending.

/// All ranks must agree on the library's settings, so none is ever withheld.
constexpr std::array setting_names{"ISOMER_*", "SHMEM_*", "SMA_*", "UCX_*"};

/// A rank has these from its login and its launcher even if it is passed nothing.
constexpr std::array login_names{"HOME", "LOGNAME", "PATH", "SHELL", "USER"};
constexpr std::array launcher_names{"OMPI_*", "OPAL_*", "ORTE_*", "PMIX_*", "PRTE_*", "SLURM*"};

/// These would be wrong on another host.
constexpr std::array host_names{"DISPLAY", "HOST",   "HOSTNAME",        "OLDPWD", "PWD",
                                "SSH_*",   "TMPDIR", "XDG_RUNTIME_DIR", "_"};

bool is_among(const auto& names, std::string_view name) {
  return std::ranges::any_of(names, [&](std::string_view each) {
    return each.ends_with('*') ? name.starts_with(each.substr(0, each.size() - 1)) : name == each;
  });
}

Passing passing_for(const Program& program, const JobEnvironment& environment) {
  return program.passing != Passing::usual ? program.passing : environment.passing;
}

}  // namespace

std::string with_item(const Words& environment, const char* name, const std::string& item, End end,
                      const char* separator) {
  const std::string others = value_in(environment, name).value_or("");
  if (others.empty()) return fmt::format("{}={}", name, item);
  if (others.find(item) != others.npos) return fmt::format("{}={}", name, others);
  return end == End::first ? fmt::format("{}={}{}{}", name, item, separator, others)
                           : fmt::format("{}={}{}{}", name, others, separator, item);
}

Words own_environment() {
  Words variables;
  for (char** entry = environ; *entry != nullptr; ++entry) variables.emplace_back(*entry);
  return variables;
}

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

JobEnvironment environment_from_options(const Request& request, Words inherited) {
  JobEnvironment environment{std::move(inherited), {}, request.passing};
  for (const std::string& variable : environment.inherited) {
    if (is_among(request.exported_names, name_of(variable))) {
      environment.job_wide.push_back(variable);
    }
  }
  assign(environment.job_wide, request.variables);
  return environment;
}

bool is_sent_to_hosts(std::string_view name, const Program& program,
                      const JobEnvironment& environment) {
  if (is_among(setting_names, name) || is_among(program.passed_names, name)) return true;
  return passing_for(program, environment) == Passing::all && !is_among(launcher_names, name) &&
         !is_among(host_names, name);
}

Words environment_for(const Program& program, const JobEnvironment& environment) {
  Words variables = environment.inherited;
  if (passing_for(program, environment) == Passing::none) {
    std::erase_if(variables, [&](const std::string& variable) {
      const std::string_view name = name_of(variable);
      return !is_sent_to_hosts(name, program, environment) && !is_among(login_names, name) &&
             !is_among(launcher_names, name);
    });
  }
  assign(variables, environment.job_wide);
  assign(variables, program.variables);
  return variables;
}

}  // namespace isomer::oshrun

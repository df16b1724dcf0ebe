// The options that set variables, or choose which are inherited.
#include "environment.hpp"
#include "options/lists.hpp"
#include "options/table.hpp"

namespace isomer::oshrun {
namespace {

const std::string& checked_name(const std::string& name) {
  if (name.empty() || name.starts_with('-') || name.find('=') != std::string::npos) {
    fail("'{}' is not the name of a variable", name);
  }
  return name;
}

std::string assignment(Values values) { return checked_name(values[0]) + '=' + values[1]; }

void export_variable(Draft& draft, Values values) {
  const std::string name = values[0].substr(0, values[0].find('='));
  Request& request = draft.request;
  checked_name(name);
  if (name == values[0]) return request.exported_names.push_back(name);
  // In Open MPI it belongs to its program. So a later program's does not undo an earlier one's.
  const bool is_taken = !request.programs.empty() && value_in(request.variables, name).has_value();
  (is_taken ? draft.program.variables : request.variables).push_back(values[0]);
}

void pass_only(Passing& passing, Words& names, const std::string& list) {
  passing = Passing::none;
  for (const std::string& name : split(list, ",")) names.push_back(checked_name(name));
}

constexpr auto environment_table = std::to_array<Option>({
    {"-x", "NAME[=VALUE]", export_variable, "set a variable for every rank, on every host"},
    {"-genv", "NAME VALUE",
     [](Draft& draft, Values values) { draft.request.variables.push_back(assignment(values)); },
     "the same"},
    {"-genvall", "", [](Draft& draft, Values) { draft.request.passing = Passing::all; },
     "pass every variable on, to other hosts too"},
    {"-genvnone", "", [](Draft& draft, Values) { draft.request.passing = Passing::none; },
     "pass on none but a login's and the library's"},
    {"-genvlist", "A,B",
     [](Draft& draft, Values values) {
       pass_only(draft.request.passing, draft.request.exported_names, values[0]);
     },
     "pass on those, and these"},
    {"-env", "NAME VALUE",
     [](Draft& draft, Values values) { draft.program.variables.push_back(assignment(values)); },
     "set a variable for this program's ranks"},
    {"-envall", "", [](Draft& draft, Values) { draft.program.passing = Passing::all; },
     "as -genvall, for this program"},
    {"-envnone", "", [](Draft& draft, Values) { draft.program.passing = Passing::none; },
     "as -genvnone, for this program"},
    {"-envlist", "A,B",
     [](Draft& draft, Values values) {
       pass_only(draft.program.passing, draft.program.passed_names, values[0]);
     },
     "as -genvlist, for this program"},
});

}  // namespace

std::span<const Option> environment_options() { return environment_table; }

}  // namespace isomer::oshrun

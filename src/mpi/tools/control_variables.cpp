#include "mpi/tools/control_variables.hpp"

#include <fmt/core.h>

#include <climits>
#include <cstring>

#include "model/algorithms.hpp"
#include "mpi/calls/arguments.hpp"
#include "mpi/tools/enumerations.hpp"
#include "mpi/tools/tool_call.hpp"
#include "polling/policy.hpp"
#include "settings/values.hpp"
#include "util/bytes.hpp"

namespace isomer::mpi::tools {
namespace {

/// The item of an enumeration that stands for a setting with no value.
constexpr std::string_view unset_item = "unset";

constexpr MPI_Count unset_size = -1;

ControlVariable control_variable_for(std::size_t row, SettingFacts setting, bool are_settled) {
  std::vector<std::string_view> items(setting.names.begin(), setting.names.end());
  // The table of settings lies below the layer that knows these names.
  if (setting.name == "ISOMER_POLLING") {
    setting.type = SettingType::named;
    items = polling::policy_names();
    items.insert(items.begin(), unset_item);
  }
  std::string description(setting.purpose);
  if (setting.type == SettingType::size) {
    description += " In bytes, or -1 for unset.";
  } else if (setting.type != SettingType::named) {
    description += fmt::format(" Takes {}.", setting.choices);
  }
  const bool is_ours = setting.type != SettingType::command;
  if (is_ours) description += " Write it before MPI or OpenSHMEM starts, alike on every process.";
  const int scope = is_ours && !are_settled ? MPI_T_SCOPE_ALL_EQ : MPI_T_SCOPE_READONLY;
  MPI_T_enum enumeration = items.empty() ? MPI_T_ENUM_NULL : add_enumeration(setting.name, items);
  return {row, setting.name, description, setting.type, scope, items, enumeration};
}

std::vector<ControlVariable> list_control_variables() {
  const bool are_settled = settings_are_settled();
  std::vector<ControlVariable> list;
  for (const SettingFacts& setting : list_settings()) {
    list.push_back(control_variable_for(list.size(), setting, are_settled));
  }
  return list;
}

template <class Number>
void store_number(Number number, void* buffer) noexcept {
  std::memcpy(buffer, &number, sizeof number);
}

/// What would be typed for the value in `buffer`.
std::string text_of_value(const ControlVariable& variable, const void* buffer, int count) {
  const auto* const bytes = static_cast<const std::byte*>(buffer);
  switch (variable.type) {
    case SettingType::named: {
      const int index = load_unaligned<int>(bytes);
      if (index < 0 || index >= count_of(variable.items)) refuse(MPI_T_ERR_INVALID);
      const std::string_view item = row_at(variable.items, index);
      return std::string(item == unset_item ? "" : item);
    }
    case SettingType::count: return std::to_string(load_unaligned<int>(bytes));
    case SettingType::size: {
      const auto size = load_unaligned<MPI_Count>(bytes);
      return size == unset_size ? "" : std::to_string(size);
    }
    default: {
      const auto* const text = static_cast<const char*>(buffer);
      const auto room = static_cast<std::size_t>(count);
      if (strnlen(text, room) == room) refuse(MPI_T_ERR_INVALID);
      return text;
    }
  }
}

}  // namespace

MPI_Datatype ControlVariable::datatype() const noexcept {
  if (type == SettingType::named || type == SettingType::count) return MPI_INT;
  return type == SettingType::size ? MPI_COUNT : MPI_CHAR;
}

int ControlVariable::count() const {
  if (datatype() != MPI_CHAR) return 1;
  return std::max(PATH_MAX, static_cast<int>(show_setting(row).size()) + 1);
}

void ControlVariable::read(void* buffer, int count) const {
  const std::string text = show_setting(row);
  switch (type) {
    case SettingType::named: {
      const auto item = std::ranges::find(items, text.empty() ? unset_item : text);
      if (item == items.end()) refuse(MPI_T_ERR_INVALID);
      return store_number(static_cast<int>(item - items.begin()), buffer);
    }
    case SettingType::count: return store_number(std::stoi(text), buffer);
    case SettingType::size: {
      const std::optional<std::size_t> size = parse_size(text);
      return store_number(size ? static_cast<MPI_Count>(*size) : unset_size, buffer);
    }
    default: write_string(text, *static_cast<char*>(buffer), static_cast<std::size_t>(count));
  }
}

void ControlVariable::write(const void* buffer, int count) const {
  if (scope == MPI_T_SCOPE_READONLY || settings_are_settled()) refuse(MPI_T_ERR_CVAR_SET_NEVER);
  const std::string text = text_of_value(*this, buffer, count);
  // Otherwise a bad list would be found only by MPI_Init, which it would end.
  if (name == "ISOMER_COLLECTIVES") model::parse_forced_algorithms(as_keyword(text));
  if (!change_setting(row, text)) refuse(MPI_T_ERR_CVAR_SET_NEVER);
}

const std::vector<ControlVariable>& control_variables() {
  static const auto* const list = new std::vector(list_control_variables());
  return *list;
}

}  // namespace isomer::mpi::tools

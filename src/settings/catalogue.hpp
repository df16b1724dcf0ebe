// The table of settings, row by row, for a tool that lists and changes them. The values are
// *settled* by the first call of `settings()`, which the runtime makes as it starts. Nothing here
// settles them. Any thread may call these.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace isomer {

enum class SettingType {
  named,  // one of a few names
  count,
  size,
  text,
  command,  // only the compiler wrappers read it
};

struct SettingFacts {
  std::string_view name;
  std::string_view purpose;
  std::string_view choices;
  SettingType type;
  std::span<const std::string_view> names;
};

std::vector<SettingFacts> list_settings();

bool settings_are_settled();

/// The value as it would be typed, or nothing if it is unset. Fails if the environment's is bad.
std::string show_setting(std::size_t row);

/// Puts `text`, which is as `show_setting` gives it, in the place of the environment's value.
/// False if the values are settled. Fails for a bad one.
bool change_setting(std::size_t row, const std::string& text);

}  // namespace isomer

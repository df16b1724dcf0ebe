// The kinds of value that a row of the settings table can have, each tied to a field of `Settings`.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "settings/catalogue.hpp"
#include "settings/settings.hpp"
#include "settings/values.hpp"

namespace isomer::setting_kinds {

struct Kind {
  SettingType type;
  std::string_view choices;
  bool (*read)(std::string_view text, Settings& into);  // false for a bad value
  std::string (*show)(const Settings& from);            // empty for no value
  bool blank_is_a_value = false;                        // otherwise it means the default
  std::span<const std::string_view> names{};            // of a `SettingType::named`
};

inline constexpr std::array<std::string_view, 2> switch_names{"off", "on"};

template <class Field, class Value>
bool store(Field& field, const std::optional<Value>& value) {
  if (value) field = *value;
  return value.has_value();
}

template <auto field>
std::string show_switch(const Settings& from) {
  return from.*field ? "on" : "off";
}

template <auto field>
std::string show_text(const Settings& from) {
  return from.*field;
}

/// On whenever the variable exists, as OpenSHMEM defines its own switches.
template <auto field>
constexpr Kind presence{SettingType::named,
                        "any value",
                        [](std::string_view, Settings& into) { return into.*field = true; },
                        show_switch<field>,
                        true,
                        switch_names};

template <auto field>
constexpr Kind on_or_off{
    SettingType::named,
    "on or off",
    [](std::string_view text, Settings& into) { return store(into.*field, parse_switch(text)); },
    show_switch<field>,
    false,
    switch_names};

template <auto field>
constexpr Kind size{
    SettingType::size, "a size such as 65536, 64M or 1.5GiB",
    [](std::string_view text, Settings& into) { return store(into.*field, parse_size(text)); },
    [](const Settings& from) {
      const std::optional<std::size_t> bytes = from.*field;
      return bytes ? format_size(*bytes) : std::string();
    }};

template <auto field, std::size_t least, std::size_t most>
constexpr Kind count(std::string_view choices) {
  return {SettingType::count, choices,
          [](std::string_view text, Settings& into) {
            return store(into.*field, parse_count(text)) && into.*field >= least &&
                   into.*field <= most;
          },
          [](const Settings& from) { return std::to_string(from.*field); }};
}

/// `names` are those of an enumeration's values, in their order.
template <auto field, const auto& names>
constexpr Kind choice(std::string_view choices) {
  return {SettingType::named,
          choices,
          [](std::string_view text, Settings& into) {
            const auto name = std::ranges::find(names, as_keyword(text));
            if (name == names.end()) return false;
            into.*field = std::remove_reference_t<decltype(into.*field)>(name - names.begin());
            return true;
          },
          [](const Settings& from) {
            return std::string(names[static_cast<std::size_t>(from.*field)]);
          },
          false,
          names};
}

/// The layer that knows the names checks them.
template <auto field>
constexpr Kind keyword(std::string_view choices) {
  return {SettingType::text, choices,
          [](std::string_view text, Settings& into) {
            into.*field = as_keyword(text);
            return true;
          },
          show_text<field>};
}

template <auto field>
constexpr Kind text(std::string_view choices, SettingType type = SettingType::text) {
  return {type, choices,
          [](std::string_view given, Settings& into) {
            into.*field = trimmed(given);
            return true;
          },
          show_text<field>};
}

template <auto field>
constexpr Kind command = text<field>("a command", SettingType::command);

}  // namespace isomer::setting_kinds

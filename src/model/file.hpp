// The saved model: text, with a `name = value` line for each parameter.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "model/parameters.hpp"

namespace isomer::model {

/// Every released version must be read for ever. A new field needs a new one.
constexpr int format_version = 1;
constexpr std::size_t longest_file = 65536;

struct Unit {
  std::string_view name;
  double least;  // no machine lies outside these
  double most;
};

struct Field {
  std::string_view name;
  double Parameters::*value;
  Unit unit;
  std::string_view meaning;
};

std::span<const Field> fields() noexcept;

struct Damage {
  int line;  // 0 if it concerns the whole file
  std::string reason;
};

using Reading = std::variant<Parameters, Damage>;

Reading parse(std::string_view text);
Reading read_file(const std::string& path);

/// A line for each field, with its unit and meaning in a comment.
std::string fields_as_text(const Parameters& machine);
std::string file_text(const Parameters& machine);

}  // namespace isomer::model

#include "settings/values.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <limits>

#include "util/bytes.hpp"

namespace isomer {

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view spaces = " \t\r\n";
  const std::size_t first = text.find_first_not_of(spaces);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(spaces) - first + 1);
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  return line;
}

std::string as_keyword(std::string_view text) {
  std::string word(trimmed(text));
  for (char& letter : word) {  // not tolower, which follows the program's locale
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return word;
}

std::optional<bool> parse_switch(std::string_view text) {
  const std::string word = as_keyword(text);
  if (word == "on" || word == "yes" || word == "true" || word == "1") return true;
  if (word == "off" || word == "no" || word == "false" || word == "0") return false;
  return std::nullopt;
}

std::optional<std::size_t> parse_count(std::string_view text) {
  text = trimmed(text);
  std::size_t count = 0;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc{} || rest != text.data() + text.size()) return std::nullopt;
  return count;
}

std::optional<std::size_t> parse_size(std::string_view text) {
  const std::string word = as_keyword(text);
  double number = 0;
  const auto [rest, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (error != std::errc{}) return std::nullopt;

  const std::string_view unit = trimmed(rest);
  if (!unit.empty() && unit != "b" && unit != "bytes") {
    const std::size_t power = std::string_view("kmgt").find(unit.front());
    if (power == std::string_view::npos) return std::nullopt;
    number = std::ldexp(number, 10 * static_cast<int>(power + 1));
  }
  constexpr auto limit = static_cast<double>(std::numeric_limits<std::ptrdiff_t>::max());
  if (std::isnan(number) || number < 0 || number >= limit) return std::nullopt;
  return static_cast<std::size_t>(std::ceil(number));
}

std::string format_size(std::size_t size) {
  std::string_view unit;
  for (const std::string_view larger : {"KiB", "MiB", "GiB", "TiB"}) {
    if (size == 0 || size % kibibyte != 0) break;
    size /= kibibyte;
    unit = larger;
  }
  return fmt::format("{}{}", size, unit);
}

}  // namespace isomer

#include "options/lists.hpp"

#include <climits>

#include "settings/values.hpp"

namespace isomer::oshrun {

Words split(std::string_view text, std::string_view separators) {
  Words parts;
  while (true) {
    const std::size_t end = text.find_first_of(separators);
    parts.emplace_back(text.substr(0, end));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

int count_of(std::string_view things, std::string_view text) {
  const std::size_t count = parse_count(text).value_or(0);
  if (count < 1 || count > most_ranks) {
    fail("the number of {} is '{}', but must be from 1 to {}", things, text, most_ranks);
  }
  return static_cast<int>(count);
}

std::optional<std::vector<Range>> parse_ranges(std::string_view text) {
  std::vector<Range> ranges;
  for (const std::string& part : split(text, ",")) {
    const Words ends = split(part, "-");
    const auto first = parse_count(ends.front());
    const auto last = parse_count(ends.back());
    if (ends.size() > 2 || !first || !last || *first > *last || *last >= INT_MAX) {
      return std::nullopt;
    }
    ranges.push_back(
        {static_cast<int>(*first), static_cast<int>(*last), static_cast<int>(ends.front().size())});
  }
  return ranges;
}

std::string format_ranges(const std::vector<unsigned>& numbers) {
  std::string text;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    text += fmt::format("{}{}", first == 0 ? "" : ",", numbers[first]);
    if (last != first) text += fmt::format("-{}", numbers[last]);
  }
  return text;
}

}  // namespace isomer::oshrun

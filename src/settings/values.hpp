// Values as people type them: case and surrounding spaces do not matter. A bad one gives nothing.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace isomer {

std::string_view trimmed(std::string_view text);

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Takes the first line off `text`. It may end in LF, CR or both.
std::string_view take_line(std::string_view& text);

/// Trimmed and in lower case.
std::string as_keyword(std::string_view text);

std::optional<bool> parse_switch(std::string_view text);
std::optional<std::size_t> parse_count(std::string_view text);

/// A number and perhaps k, m, g or t, rounded up. OpenSHMEM ignores whatever follows that letter.
std::optional<std::size_t> parse_size(std::string_view text);

/// In the largest unit that keeps it exact, such as "16MiB".
std::string format_size(std::size_t size);

}  // namespace isomer

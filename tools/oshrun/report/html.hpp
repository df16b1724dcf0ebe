// Text, numbers and tables as HTML.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace isomer::oshrun::report {

/// Any bytes as plain text, also inside an attribute. What is not printable UTF-8 becomes U+FFFD,
/// and the text is cut after `longest` characters.
std::string escaped(std::string_view text, std::size_t longest = 300);

std::string count_text(std::uint64_t count);
std::string counted(std::uint64_t count, std::string_view noun);
std::string bytes_text(std::uint64_t bytes);
std::string time_text(double seconds);
std::string percent_text(double share);

/// 0 if `whole` is.
double share_of(std::uint64_t part, std::uint64_t whole) noexcept;

/// A stretch of a bar, which fills `share` of the room. `look` is a class of the style sheet.
std::string stripe(double share, std::string_view look);
std::string bar(std::string_view stripes);

/// These take HTML.
std::string table_head(std::initializer_list<std::string_view> cells);
std::string table_row(std::initializer_list<std::string_view> cells);

}  // namespace isomer::oshrun::report

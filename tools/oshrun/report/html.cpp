#include "html.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

namespace isomer::oshrun::report {
namespace {

/// The length of the character at the front, or 0 if it is ill-formed or would disturb the page.
std::size_t printable_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) return (lead >= ' ' && lead != 0x7F) || lead == '\n' ? 1 : 0;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  unsigned code = lead & (0x7FU >> length);
  for (const char next : text.substr(1, length - 1)) {
    const auto bits = static_cast<unsigned char>(next);
    if (std::countl_one(bits) != 1) return 0;
    code = code << 6U | (bits & 0x3FU);
  }
  constexpr std::array<unsigned, 5> least{0, 0, 0xA0, 0x800, 0x10000};
  const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  const bool turns_text = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return code >= least[length] && code <= 0x10FFFF && !is_surrogate && !turns_text ? length : 0;
}

std::string joined_cells(std::string_view tag, std::initializer_list<std::string_view> cells) {
  std::string html = "<tr>";
  for (const std::string_view cell : cells) html += fmt::format("<{0}>{1}</{0}>", tag, cell);
  return html + "</tr>\n";
}

}  // namespace

std::string escaped(std::string_view text, std::size_t longest) {
  std::string html;
  for (; !text.empty() && longest != 0; --longest) {
    const std::size_t length = printable_length(text);
    if (length == 0) {
      html += "\uFFFD";
    } else if (std::string_view("<>&\"'").find(text[0]) != std::string_view::npos) {
      html += fmt::format("&#{};", int{text[0]});
    } else {
      html += text.substr(0, length);
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return text.empty() ? html : html + "…";
}

std::string count_text(std::uint64_t count) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count_text(count), noun, count == 1 ? "" : "s");
}

std::string bytes_text(std::uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  const auto power = static_cast<unsigned>(std::bit_width(bytes) - 1) / 10;
  const double number = share_of(bytes, std::uint64_t{1} << (10 * power));
  return fmt::format("{:.{}g} {}", number, number < 999 ? 3 : 4, units[power]);
}

std::string time_text(double seconds) {
  if (seconds >= 100 || seconds == 0) return fmt::format("{:.0f} s", seconds);
  if (seconds >= 0.999) return fmt::format("{:.3g} s", seconds);
  if (seconds >= 0.999e-3) return fmt::format("{:.3g} ms", seconds * 1e3);
  return fmt::format("{:.3g} µs", seconds * 1e6);
}

std::string percent_text(double share) { return fmt::format("{:.0f}%", 100 * share); }

double share_of(std::uint64_t part, std::uint64_t whole) noexcept {
  return whole != 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

std::string stripe(double share, std::string_view look) {
  if (share <= 0) return {};
  return fmt::format(R"(<i class="{}" style="width:{:.2f}%"></i>)", look, 100 * share);
}

std::string bar(std::string_view stripes) {
  return fmt::format(R"(<span class="bar">{}</span>)", stripes);
}

std::string table_head(std::initializer_list<std::string_view> cells) {
  return "<table>\n" + joined_cells("th", cells);
}

std::string table_row(std::initializer_list<std::string_view> cells) {
  return joined_cells("td", cells);
}

}  // namespace isomer::oshrun::report

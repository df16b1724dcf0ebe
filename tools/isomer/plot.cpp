// A panel for each scope, with a row for each trial on a logarithmic axis of time.
#include <algorithm>
#include <cmath>

#include "report.hpp"

namespace isomer {
namespace {

constexpr double picture_width = 760;
constexpr double axis_left = 160;
constexpr double axis_right = 670;
constexpr double row_height = 20;
constexpr double key_height = 36;
constexpr double panel_height = (trials.size() + 4) * row_height;

std::string text_at(double x, double y, std::string_view anchor, std::string_view words,
                    std::string_view weight = "normal") {
  std::string escaped;
  for (const char letter : words) {
    escaped += letter == '&' ? "&amp;" : letter == '<' ? "&lt;" : std::string(1, letter);
  }
  return fmt::format(
      "<text x='{:.1f}' y='{:.1f}' text-anchor='{}' font-weight='{}' fill='#222'>{}</text>\n", x,
      y + 4, anchor, weight, escaped);
}

std::string rule_between(double x1, double y1, double x2, double y2) {
  return fmt::format("<line x1='{:.1f}' y1='{:.1f}' x2='{:.1f}' y2='{:.1f}' stroke='#ddd'/>\n", x1,
                     y1, x2, y2);
}

std::string predicted_mark(double x, double y) {
  return fmt::format(
      "<circle cx='{:.1f}' cy='{:.1f}' r='6' fill='white' stroke='#d55e00' stroke-width='2'/>\n", x,
      y);
}

std::string measured_mark(double x, double y) {
  return fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='3.5' fill='#0072b2'/>\n", x, y);
}

std::string panel_of(const Scope& scope, double top) {
  double least = HUGE_VAL;
  double most = 0;
  for (const Comparison& row : scope.rows) {
    least = std::min({least, row.predicted, row.measured});
    most = std::max({most, row.predicted, row.measured});
  }
  const int first = static_cast<int>(std::floor(std::log10(least)));
  const int last = static_cast<int>(std::floor(std::log10(most))) + 1;
  const auto x_of = [&](double time) {
    return axis_left + (axis_right - axis_left) * (std::log10(time) - first) / (last - first);
  };

  double y = top + row_height;
  std::string svg = text_at(16, y, "start", scope.title + ": two ranks", "bold") +
                    text_at(picture_width - 24, y, "end", "error", "bold");
  const double bottom = top + panel_height - 2 * row_height;
  for (int power = first; power <= last; ++power) {
    const double time = std::pow(10.0, power);
    svg += rule_between(x_of(time), y + row_height / 2, x_of(time), bottom) +
           text_at(x_of(time), bottom + row_height / 2, "middle", format_time(time));
  }
  for (const Comparison& row : scope.rows) {
    y += row_height;
    svg += text_at(axis_left - 14, y, "end", label_of(row.trial)) +
           rule_between(axis_left, y, axis_right, y) + predicted_mark(x_of(row.predicted), y) +
           measured_mark(x_of(row.measured), y) +
           text_at(picture_width - 24, y, "end", fmt::format("{:+.0f}%", 100 * row.error()));
  }
  return svg;
}

}  // namespace

std::string survey_as_svg(const Survey& survey) {
  const double y = key_height / 2;
  return fmt::format(
             "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} "
             "{1}' font-family='sans-serif' font-size='13'>\n"
             "<title>Predicted and measured costs</title>\n"
             "<rect width='{0}' height='{1}' fill='white'/>\n",
             picture_width, key_height + 2 * panel_height) +
         predicted_mark(axis_left, y) + text_at(axis_left + 14, y, "start", "predicted") +
         measured_mark(axis_left + 110, y) + text_at(axis_left + 122, y, "start", "measured") +
         panel_of(survey.node, key_height) + panel_of(survey.network, key_height + panel_height) +
         "</svg>\n";
}

}  // namespace isomer

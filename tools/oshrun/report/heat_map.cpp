// Who sent how much to whom: a picture for each kind of operation that the job used.
#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "html.hpp"
#include "page.hpp"

namespace isomer::oshrun::report {
namespace {

/// Each shade stands for twice as much as the one before it.
constexpr std::array shades{"#f6e8a6", "#f7cf72", "#f5a94f", "#ec7f3c",
                            "#d6533b", "#ad3149", "#781f52", "#3d144a"};
constexpr std::size_t map_margin = 44;
constexpr std::size_t least_pitch_for_text = 60;

const char* shade_of(std::uint64_t bytes, std::uint64_t most) {
  if (bytes == 0) return shades.front();
  const std::size_t halvings = std::bit_width(most / bytes) - 1;
  return shades[shades.size() - 1 - std::min(halvings, shades.size() - 1)];
}

std::string map_axes(const Totals& totals, std::size_t pitch) {
  const std::size_t side = totals.cells.size();
  std::string svg = fmt::format(
      R"(<text x="{0}" y="12" text-anchor="middle">to</text>)"
      R"svg(<text transform="translate(10 {0}) rotate(-90)" text-anchor="middle">from</text>)svg"
      R"(<rect x="{1}" y="{1}" width="{2}" height="{2}" fill="#f3f5f8"/>)",
      map_margin + side * pitch / 2, map_margin, side * pitch);
  const std::size_t step = std::bit_ceil((side + 15) / 16) * (side > 32 ? 2 : 1);
  for (std::size_t cell = 0; cell < side; cell += step) {
    svg += fmt::format(R"(<text x="{0}" y="{1}" text-anchor="middle">{2}</text>)"
                       R"(<text x="{1}" y="{0}" dy="4" text-anchor="end">{2}</text>)",
                       map_margin + cell * pitch + pitch / 2, map_margin - 5,
                       static_cast<int>(cell) * totals.ranks_per_cell);
  }
  return svg;
}

std::string map_legend(std::uint64_t most, std::size_t top) {
  if (most == 0) return {};
  constexpr std::size_t swatch = 30;
  std::string svg;
  for (std::size_t shade = 0; shade < shades.size(); ++shade) {
    svg += fmt::format(R"(<rect x="{}" y="{}" width="{}" height="10" fill="{}"/>)",
                       map_margin + shade * swatch, top, swatch, shades[shade]);
  }
  return svg + fmt::format(R"(<text x="{0}" y="{2}">≤ {3}</text>)"
                           R"(<text x="{1}" y="{2}" text-anchor="end">{4}</text>)",
                           map_margin, map_margin + shades.size() * swatch, top + 23,
                           bytes_text(most >> (shades.size() - 1)), bytes_text(most));
}

std::string heat_map(const Totals& totals, std::size_t kind) {
  const std::size_t side = totals.cells.size();
  const std::size_t pitch = side > 8 ? 448 / side : 256 / side;
  const std::size_t edge = map_margin + side * pitch;
  std::uint64_t most = 0;
  for (const auto& row : totals.cells) {
    for (const ByKind& cell : row) most = std::max(most, cell[kind].bytes);
  }

  std::string html = fmt::format(
      "<figure><figcaption><b>{0}</b><br>{1} in {2}</figcaption>\n"
      R"(<svg role="img" width="{3}" viewBox="0 0 {3} {4}">{5}{6})"
      "\n",
      kind_names[kind], bytes_text(totals.kinds[kind].bytes),
      counted(totals.kinds[kind].operations, "operation"), edge + 8, edge + 40,
      map_axes(totals, pitch), map_legend(most, edge + 10));
  for (std::size_t from = 0; from < side; ++from) {
    for (std::size_t to = 0; to < side; ++to) {
      const Volume& cell = totals.cells[from][to][kind];
      if (cell.operations == 0) continue;
      html += fmt::format(R"(<rect x="{0}" y="{1}" width="{2}" height="{2}" fill="{3}">)"
                          "<title>{4} → {5}: {6} in {7}</title></rect>\n",
                          map_margin + to * pitch, map_margin + from * pitch, pitch - 1,
                          shade_of(cell.bytes, most), totals.ranks_of(from), totals.ranks_of(to),
                          bytes_text(cell.bytes), counted(cell.operations, "operation"));
      if (pitch < least_pitch_for_text) continue;
      html +=
          fmt::format(R"(<text x="{}" y="{}" dy="4" text-anchor="middle" fill="{}">{}</text>)",
                      map_margin + to * pitch + pitch / 2, map_margin + from * pitch + pitch / 2,
                      cell.bytes > most / 16 ? "#fff" : "#000", bytes_text(cell.bytes));
    }
  }
  return html + "</svg></figure>\n";
}

}  // namespace

std::string heat_maps(const Totals& totals) {
  std::string maps;
  for (std::size_t kind = 0; kind < statistics::kind_count; ++kind) {
    if (totals.kinds[kind].operations != 0) maps += heat_map(totals, kind);
  }
  if (maps.empty()) return {};
  const std::string grouping =
      totals.ranks_per_cell == 1
          ? ""
          : fmt::format("<p>A cell is the sum of {0} by {0} ranks.</p>\n", totals.ranks_per_cell);
  return grouping + "<div class=\"side\">\n" + maps + "</div>\n";
}

}  // namespace isomer::oshrun::report

// How long the ranks waited, and in which calls at which places.
#include <fmt/core.h>

#include <algorithm>

#include "html.hpp"
#include "page.hpp"

namespace isomer::oshrun::report {
namespace {

std::string wait_table(std::string_view title, std::span<const CallWaits> calls,
                       const Totals& totals) {
  if (calls.empty() || totals.time.whole == 0) return {};
  std::string html =
      table_head({title, "", "Of all time", "Sum over ranks", "Times", "Largest sum"});
  for (const CallWaits& call : calls) {
    const double share = call.time / totals.time.whole;
    html +=
        table_row({escaped(call.name), bar(stripe(share, "plain")), percent_text(share),
                   time_text(call.time), count_text(call.waits),
                   fmt::format("{} on rank {}", time_text(call.most_on_a_rank), call.that_rank)});
  }
  return html + "</table>\n";
}

}  // namespace

std::string rank_times(const Totals& totals) {
  const auto width = static_cast<std::size_t>(totals.ranks_per_cell);
  const std::size_t rows = totals.cells.size();
  const std::size_t rows_per_table = rows > 8 ? (rows + 1) / 2 : rows;
  const double longest = std::ranges::max(totals.times, {}, &RankTime::whole).whole;

  std::string html =
      R"(<p class="key"><span><i class="wait"></i>waiting</span> <span><i class="test"></i>)"
      R"(testing in vain</span> <span><i class="work"></i>working</span>)";
  if (width > 1) html += " A row is the mean of its ranks.";
  html += "</p>\n<div class=\"side\">\n";
  for (std::size_t row = 0; row < rows; ++row) {
    if (row % rows_per_table == 0) html += table_head({"Rank", "", "Idle", "Whole", "Share idle"});
    const std::size_t count = std::min(width, totals.times.size() - row * width);
    RankTime sum;
    for (const RankTime& time : std::span(totals.times).subspan(row * width, count)) sum += time;
    const auto ranks = static_cast<double>(count);
    const double scale = longest > 0 ? 1 / (longest * ranks) : 0;
    const double idle = sum.waiting + sum.testing;
    html += table_row(
        {totals.ranks_of(row),
         bar(stripe(sum.waiting * scale, "wait") + stripe(sum.testing * scale, "test") +
             stripe((sum.whole - idle) * scale, "work")),
         time_text(idle / ranks), time_text(sum.whole / ranks), percent_text(sum.idle_share())});
    if ((row + 1) % rows_per_table == 0 || row + 1 == rows) html += "</table>\n";
  }
  return html + "</div>\n";
}

std::string call_table(const Totals& totals) {
  return wait_table("Waited in", totals.calls, totals);
}

std::string site_table(const Totals& totals) {
  constexpr std::size_t most_rows = 50;
  const std::span sites(totals.sites);
  std::string html =
      wait_table("Waited at", sites.first(std::min(sites.size(), most_rows)), totals);
  if (sites.size() <= most_rows) return html;
  return html + fmt::format("<p>And {} more, with less time.</p>\n", sites.size() - most_rows);
}

}  // namespace isomer::oshrun::report

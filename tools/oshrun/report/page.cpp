#include "page.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "html.hpp"

namespace isomer::oshrun::report {
namespace {

constexpr std::string_view page_start = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { font: 14px/1.45 system-ui, sans-serif; color: #1c2430; background: #fff;
  max-width: 1100px; margin: 2em auto; padding: 0 1em }
h1 { font: bold 18px ui-monospace, monospace; overflow-wrap: anywhere }
h2 { font-size: 17px; margin: 1.8em 0 .4em; border-bottom: 1px solid #d5dae1 }
.note, small { color: #5a6575 }
.alarm { background: #fdf0ee; border-left: 4px solid #c0392b; padding: .6em 1em;
  white-space: pre-wrap; overflow-wrap: anywhere }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; margin: .6em 0 }
th, td { padding: 2px 10px; text-align: right; white-space: nowrap }
th { color: #5a6575; font-weight: normal; border-bottom: 1px solid #d5dae1 }
tr > :first-child { text-align: left; padding-left: 0; white-space: normal; overflow-wrap: anywhere;
  max-width: 36em }
.bar { display: flex; width: 190px; height: 12px }
.bar i { min-width: 1px }
.key i { display: inline-block; width: 11px; height: 11px; margin-right: 5px }
.key span { margin-right: 1.2em; white-space: nowrap }
.side { display: flex; flex-wrap: wrap; gap: 0 40px; align-items: start }
figure { margin: .6em 0 }
svg { max-width: 100%; font-size: 11px }
svg text { pointer-events: none }
.work { background: #b9c4d2 } .wait { background: #d9480f } .test { background: #f5b041 }
.plain { background: #5b7ca3 } .k0 { background: #0072b2 } .k1 { background: #56b4e9 }
.k2 { background: #009e73 } .k3 { background: #e69f00 } .k4 { background: #cc79a7 }
.k5 { background: #6b6b6b }
</style>
)";

std::string section(std::string_view title, std::string_view note, const std::string& body) {
  if (body.empty()) return fmt::format("<h2>{}</h2>\n<p>None.</p>\n", title);
  return fmt::format("<h2>{}</h2>\n<p class=\"note\">{}</p>\n{}", title, note, body);
}

std::string name_machine(const Circumstances& circumstances) {
  if (!circumstances.processors) return counted(circumstances.nodes, "node");
  return counted(*circumstances.processors, "processor") +
         (circumstances.nodes > 1 ? fmt::format(" as {} simulated nodes", circumstances.nodes)
                                  : "");
}

std::string alarms(const Circumstances& circumstances, const Totals& totals) {
  std::string html;
  const auto add = [&](std::string_view text) {
    html += fmt::format("<p class=\"alarm\">{}</p>\n", text);
  };
  if (!circumstances.bad_ending.empty()) add(escaped(circumstances.bad_ending, 4000));
  if (totals.unfinished_ranks != 0) {
    add(counted(totals.unfinished_ranks, "rank") +
        " did not finalise. The counts run up to the end of the job.");
  }
  if (totals.silent_ranks != 0) {
    add(counted(totals.silent_ranks, "rank") +
        " gave no counts. A rank counts from MPI_Init or shmem_init on.");
  }
  return html;
}

}  // namespace

std::string page(const Circumstances& circumstances, const Totals& totals) {
  std::string html(page_start);
  html += fmt::format("<title>{} – Isomer report</title>\n</head>\n<body>\n<h1>{}</h1>\n",
                      escaped(circumstances.programs, 80), escaped(circumstances.programs));
  html += fmt::format("<p>{} on {}, for {}.</p>\n", counted(totals.ranks, "rank"),
                      name_machine(circumstances),
                      time_text(std::ranges::max(totals.times, {}, &RankTime::whole).whole));
  html += alarms(circumstances, totals);
  if (totals.silent_ranks != totals.ranks) {
    html += "<h2>What stands out</h2>\n" + findings(circumstances, totals);
    html += section("Time waiting",
                    "From initialising to finalising. A rank waits while any of its threads does. "
                    "Copying and counting are work.",
                    rank_times(totals) + call_table(totals) + site_table(totals));
    html +=
        section("Who sent how much to whom",
                "A row is the rank that made the call, also for a get, and a column is its "
                "target. Point at a cell for its figures. The messages that carry a collective "
                "show between the ranks that exchange them; steps through shared memory do not.",
                heat_maps(totals));
    html += section("Sizes", "Of the operations in the maps.", size_histogram(totals));
    html +=
        section("Paths", "Of all transfers, with those that collectives make.", path_table(totals));
    html += section(
        "Communicators and teams",
        "By the name at the time, which MPI_Comm_set_name gives. A collective, in any form, counts "
        "once on each rank, with the bytes that the rank gives, and so do the library's own.",
        group_table(totals));
  }
  if (!totals.files.empty())
    html += section("Files",
                    "Times are added up over the ranks, and include waiting for the others in a "
                    "collective call.",
                    file_table(totals));
  return html + "</body>\n</html>\n";
}

}  // namespace isomer::oshrun::report

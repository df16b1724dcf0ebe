// The job's traffic by size, by path and by communicator.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "html.hpp"
#include "page.hpp"

namespace isomer::oshrun::report {
namespace {

struct PathName {
  std::string_view name;
  std::string_view meaning;
};

constexpr std::array<PathName, statistics::path_count> path_names{{
    {"Direct", "loads and stores on the target's memory"},
    {"Lane", "short messages, in a ring for that sender"},
    {"Inbox", "short messages, and accesses that the target carries out"},
    {"To itself", "messages from a rank to itself"},
    {"From a segment", "long messages, copied once from shared memory"},
    {"Staged", "long messages, copied in and out by both ranks"},
    {"By the kernel", "long transfers, copied once by a system call"},
    {"Cells", "collectives, in the node's shared memory"},
    {"Network", "active messages between nodes"},
    {"Lanes by RDMA", "short messages between nodes, one write each"},
    {"RDMA", "reads and writes between nodes, without the other rank"},
}};

std::string size_range(std::size_t size_class) {
  if (size_class == 0) return "empty";
  const std::uint64_t least = std::uint64_t{1} << (2 * (size_class - 1));
  if (size_class == statistics::size_classes - 1) return bytes_text(least) + " or more";
  return fmt::format("{} to under {}", bytes_text(least), bytes_text(4 * least));
}

std::string bar_by_kind(const ByKind& kinds, std::uint64_t Volume::*measure, std::uint64_t whole) {
  std::string stripes;
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    stripes += stripe(share_of(kinds[kind].*measure, whole), fmt::format("k{}", kind));
  }
  return bar(stripes);
}

}  // namespace

std::string size_histogram(const Totals& totals) {
  const Volume all = sum_of(totals.kinds);
  if (all.operations == 0) return {};
  std::string html = "<p class=\"key\">";
  for (std::size_t kind = 0; kind < statistics::kind_count; ++kind) {
    if (totals.kinds[kind].operations == 0) continue;
    html += fmt::format(R"(<span><i class="k{}"></i>{}</span> )", kind, kind_names[kind]);
  }
  html += "</p>\n" + table_head({"Size", "Operations", "", "Bytes", ""});
  std::string gap;  // empty classes are shown only between others
  for (bool has_begun = false; const ByKind& kinds : totals.sizes) {
    const Volume sum = sum_of(kinds);
    has_begun |= sum.operations != 0;
    if (!has_begun) continue;
    gap += table_row({size_range(static_cast<std::size_t>(&kinds - totals.sizes.data())),
                      count_text(sum.operations),
                      bar_by_kind(kinds, &Volume::operations, all.operations),
                      bytes_text(sum.bytes), bar_by_kind(kinds, &Volume::bytes, all.bytes)});
    if (sum.operations != 0) html += std::exchange(gap, {});
  }
  return html + "</table>\n";
}

std::string path_table(const Totals& totals) {
  const Volume all = sum_of(totals.paths);
  if (all.operations == 0) return {};
  std::string html = table_head({"Path", "Transfers", "", "Bytes", ""});
  for (std::size_t path = 0; path < statistics::path_count; ++path) {
    const auto [operations, bytes] = totals.paths[path];
    if (operations == 0) continue;
    html += table_row(
        {fmt::format("{} <small>{}</small>", path_names[path].name, path_names[path].meaning),
         count_text(operations), bar(stripe(share_of(operations, all.operations), "plain")),
         bytes_text(bytes), bar(stripe(share_of(bytes, all.bytes), "plain"))});
  }
  html += "</table>\n";
  for (const auto& [network, ranks] : totals.networks) {
    html += fmt::format("<p>{} of the ranks reached other nodes through {}.</p>\n", ranks,
                        escaped(network));
  }
  return html;
}

std::string file_table(const Totals& totals) {
  std::string html = table_head({"File", "Reads", "Bytes", "Time", "Writes", "Bytes", "Time"});
  const auto time_of = [](const statistics::FileTraffic& traffic) {
    return time_text(1e-9 * static_cast<double>(traffic.nanoseconds));
  };
  for (const auto& [name, ways] : totals.files) {
    const auto& [reads, writes] = ways;
    html += table_row({escaped(name), count_text(reads.volume.operations),
                       bytes_text(reads.volume.bytes), time_of(reads),
                       count_text(writes.volume.operations), bytes_text(writes.volume.bytes),
                       time_of(writes)});
  }
  return html + "</table>\n";
}

std::string group_table(const Totals& totals) {
  if (totals.groups.empty()) return {};
  constexpr std::size_t most_rows = 100;
  std::vector<std::pair<std::string, ByKind>> groups(totals.groups.begin(), totals.groups.end());
  std::ranges::stable_sort(groups, std::greater(),
                           [](const auto& group) { return sum_of(group.second).bytes; });
  std::string html =
      table_head({"Name", "Messages", "Bytes", "Window accesses", "Bytes", "Collectives", "Bytes"});
  for (const auto& [name, kinds] : std::span(groups).first(std::min(groups.size(), most_rows))) {
    const Volume messages = kinds[static_cast<std::size_t>(statistics::Kind::message)];
    const Volume accesses = kinds[static_cast<std::size_t>(statistics::Kind::window)];
    const Volume collectives = kinds[static_cast<std::size_t>(statistics::Kind::collective)];
    html += table_row({escaped(name), count_text(messages.operations), bytes_text(messages.bytes),
                       count_text(accesses.operations), bytes_text(accesses.bytes),
                       count_text(collectives.operations), bytes_text(collectives.bytes)});
  }
  html += "</table>\n";
  if (groups.size() <= most_rows) return html;
  return html + fmt::format("<p>And {} more, with fewer bytes.</p>\n", groups.size() - most_rows);
}

}  // namespace isomer::oshrun::report

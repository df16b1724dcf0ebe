// The likely reasons for a slow job, in words. Each rule gives a sentence or two, or nothing.
#include <fmt/core.h>

#include <algorithm>

#include "html.hpp"
#include "page.hpp"

namespace isomer::oshrun::report {
namespace {

/// Less waiting than this share of the time needs no explanation.
constexpr double notable_share = 0.1;

std::string on_waiting(const Totals& totals) {
  const double share = totals.time.idle_share();
  const std::string start =
      fmt::format("The ranks were idle for <b>{}</b> of their time", percent_text(share));
  if (share < notable_share || totals.calls.empty())
    return start + ", so waiting is not what slows this job.";
  const CallWaits& call = totals.calls.front();
  return fmt::format("{}. The largest part, {} of the time, went to <b>{}</b>.", start,
                     percent_text(call.time / totals.time.whole), escaped(call.name));
}

std::string on_crowding(const Circumstances& circumstances) {
  if (!circumstances.is_crowded) return {};
  return "<b>Ranks outnumber processors</b>, so much of the waiting is for a turn to run. The "
         "counts are exact, but the times say little about a larger machine.";
}

std::string on_imbalance(const Totals& totals) {
  const auto work = [](const RankTime& time) { return time.whole - time.waiting - time.testing; };
  const auto busiest = std::ranges::max_element(totals.times, {}, work);
  const int others = totals.ranks - totals.silent_ranks - 1;
  if (others == 0) return {};
  const double mean = std::max(0.0, work(totals.time) - work(*busiest)) / others;
  if (work(*busiest) - mean < 2 * notable_share * busiest->whole) return {};
  return fmt::format(
      "<b>The work is uneven.</b> Rank {} worked for {}, and the others for {} on average.",
      busiest - totals.times.begin(), time_text(work(*busiest)), time_text(mean));
}

std::string on_hot_target(const Totals& totals) {
  if (totals.cells.size() < 4) return {};
  std::vector<std::uint64_t> operations(totals.cells.size());
  for (const auto& row : totals.cells) {
    for (std::size_t to = 0; to < row.size(); ++to) operations[to] += sum_of(row[to]).operations;
  }
  const auto hottest = std::ranges::max_element(operations);
  const double share = share_of(*hottest, sum_of(totals.kinds).operations);
  if (*hottest < 1000 || share < std::max(0.25, 3.0 / static_cast<double>(operations.size())))
    return {};
  return fmt::format("<b>One target is hot:</b> {} of all operations went to rank{} {}.",
                     percent_text(share), totals.ranks_per_cell > 1 ? "s" : "",
                     totals.ranks_of(static_cast<std::size_t>(hottest - operations.begin())));
}

std::string on_small_operations(const Totals& totals) {
  constexpr std::size_t classes_below_256 = 5;
  constexpr double many_a_second = 100'000;
  std::uint64_t small = 0;
  for (const ByKind& kinds : std::span(totals.sizes).first(classes_below_256)) {
    small += sum_of(kinds).operations;
  }
  if (small < 10'000 || static_cast<double>(small) < many_a_second * totals.time.whole) return {};
  return fmt::format(
      "<b>Many operations are small:</b> {} carried under 256 bytes, one for every {} of a rank's "
      "time. Fewer and larger ones would cost less.",
      count_text(small), time_text(totals.time.whole / static_cast<double>(small)));
}

Volume volume_by(statistics::Path path, const Totals& totals) {
  return totals.paths[static_cast<std::size_t>(path)];
}

/// How a program gets memory that its node's ranks can map.
const char* way_to_shared_memory(const Circumstances& circumstances) {
  if (circumstances.shares_malloc)
    return "Take it from MPI_Alloc_mem: --shared-malloc has left this memory private.";
  return "Run with <b>oshrun --shared-malloc</b>, or take it from MPI_Alloc_mem.";
}

std::string on_private_buffers(const Circumstances& circumstances, const Totals& totals) {
  constexpr double much_a_second = 500e6;
  const std::uint64_t bytes = volume_by(statistics::Path::staged, totals).bytes +
                              volume_by(statistics::Path::kernel, totals).bytes;
  if (bytes < 1'000'000 || static_cast<double>(bytes) < much_a_second * totals.time.whole)
    return {};
  return fmt::format(
      "<b>{} were staged or copied by the kernel.</b> A contiguous buffer takes one plain copy if "
      "its memory is shared. {}",
      bytes_text(bytes), way_to_shared_memory(circumstances));
}

std::string on_private_windows(const Circumstances& circumstances, const Totals& totals) {
  using enum statistics::Path;
  constexpr double many_a_second = 50'000;
  // Paths are not counted by kind, so this many are left if all others took the other paths.
  std::uint64_t accesses =
      totals.kinds[static_cast<std::size_t>(statistics::Kind::window)].operations;
  for (const statistics::Path path : {direct, network, rdma})
    accesses -= std::min(accesses, volume_by(path, totals).operations);
  if (accesses < 10'000 || static_cast<double>(accesses) < many_a_second * totals.time.whole)
    return {};
  return fmt::format(
      "<b>{} window accesses on a node needed the target or the kernel.</b> They are loads and "
      "stores if the window's memory is shared. {}",
      count_text(accesses), way_to_shared_memory(circumstances));
}

}  // namespace

std::string findings(const Circumstances& circumstances, const Totals& totals) {
  std::string html = "<ul>\n";
  for (const std::string& finding :
       {on_waiting(totals), on_crowding(circumstances), on_imbalance(totals), on_hot_target(totals),
        on_small_operations(totals), on_private_buffers(circumstances, totals),
        on_private_windows(circumstances, totals)}) {
    if (!finding.empty()) html += "<li>" + finding + "</li>\n";
  }
  return html + "</ul>\n";
}

}  // namespace isomer::oshrun::report

// A stray store may have spoilt a record, so no length or index in it is trusted.
#include "totals.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace isomer::oshrun::report {
namespace {

double in_seconds(statistics::Clock::duration time) {
  return std::max(0.0, std::chrono::duration<double>(time).count());
}

void add_kinds(ByKind& sum, const ByKind& more) {
  for (std::size_t kind = 0; kind < sum.size(); ++kind) sum[kind] += more[kind];
}

template <class Table, class Visit>
void for_each_row(const Table& table, Visit visit) {
  for (const auto& row : std::span(table.rows).first(std::min(table.used, table.rows.size()))) {
    visit(std::string(row.name.data(), strnlen(row.name.data(), row.name.size())), row.value);
  }
  visit("(all others)", table.others);
}

RankTime time_of(const statistics::Record& record, statistics::Clock::time_point end) {
  const double whole = in_seconds(record.life.read(end));
  const double waiting = std::min(whole, in_seconds(record.waiting.read(end)));
  const double testing = in_seconds(statistics::Clock::duration(record.polling_time));
  return {whole, waiting, std::min(whole - waiting, testing)};  // threads may overlap
}

class WaitsByName {
 public:
  /// At most once for a name and a rank.
  void add(int rank, const std::string& name, std::uint64_t waits, double time) {
    if (waits == 0) return;
    CallWaits& call = by_name_.try_emplace(name, CallWaits{name}).first->second;
    call.waits += waits;
    call.time += time;
    if (time > call.most_on_a_rank) call = {name, call.waits, call.time, time, rank};
  }

  std::vector<CallWaits> longest_first() const {
    std::vector<CallWaits> calls;
    calls.reserve(by_name_.size());
    for (const auto& [name, call] : by_name_) calls.push_back(call);
    std::ranges::stable_sort(calls, std::greater(), &CallWaits::time);
    return calls;
  }

 private:
  std::map<std::string, CallWaits> by_name_;
};

template <class Table>
std::string name_of_row(const Table& table, std::size_t index) {
  if (index >= table.rows.size()) return {};
  const auto& name = table.rows[index].name;
  return {name.data(), strnlen(name.data(), name.size())};
}

std::vector<CallWaits> waits_by_site(std::span<const statistics::Record> records,
                                     statistics::Clock::time_point end,
                                     const CodePlacer& place_of) {
  WaitsByName all;
  for (int rank = 0; const statistics::Record& record : records) {
    const statistics::SiteWaits& sites = record.sites;
    std::map<std::string, CallWaits> own;  // a compiler may copy one line's call
    for (const auto& site : std::span(sites.rows).first(std::min(sites.used, sites.rows.size()))) {
      const std::string call = name_of_row(record.calls, site.call);
      const std::string place = place_of({name_of_row(sites.files, site.file), site.offset});
      if (place.empty()) continue;
      CallWaits& sum = own[fmt::format("{} {}", call.empty() ? "a call" : call, place)];
      sum.waits += site.watch.starts;
      sum.time += in_seconds(site.watch.read(end));
    }
    for (const auto& [name, sum] : own) all.add(rank, name, sum.waits, sum.time);
    ++rank;
  }
  return all.longest_first();
}

std::vector<CallWaits> waits_by_call(std::span<const statistics::Record> records,
                                     statistics::Clock::time_point end) {
  WaitsByName all;
  for (int rank = 0; const statistics::Record& record : records) {
    std::uint64_t named_waits = 0;
    double named_time = 0;
    for_each_row(record.calls, [&](const std::string& name, const statistics::Stopwatch& watch) {
      all.add(rank, name, watch.starts, in_seconds(watch.read(end)));
      named_waits += watch.starts;
      named_time += in_seconds(watch.read(end));
    });
    const RankTime time = time_of(record, end);
    all.add(rank, "brief waits in any call",
            record.waiting.starts - std::min(named_waits, record.waiting.starts),
            std::max(0.0, time.waiting - named_time));
    all.add(rank, "tests and probes that found nothing", record.idle_polls, time.testing);
    ++rank;
  }
  return all.longest_first();
}

void add_traffic(Totals& totals, const statistics::Record& record, std::vector<ByKind>& row) {
  for (std::size_t column = 0; column < row.size(); ++column) {
    add_kinds(row[column], record.peers[column]);
    add_kinds(totals.kinds, record.peers[column]);
  }
  for (std::size_t size = 0; size < statistics::size_classes; ++size) {
    add_kinds(totals.sizes[size], record.sizes[size]);
  }
  for (std::size_t path = 0; path < statistics::path_count; ++path)
    totals.paths[path] += record.paths[path];
  const std::string network(record.network.data(),
                            strnlen(record.network.data(), record.network.size()));
  if (!network.empty()) ++totals.networks[network];
  for_each_row(record.files, [&](const std::string& name, const statistics::ReadsAndWrites& ways) {
    for (std::size_t way = 0; way < ways.size(); ++way) {
      if (ways[way].volume.operations == 0) continue;
      totals.files[name][way].volume += ways[way].volume;
      totals.files[name][way].nanoseconds += ways[way].nanoseconds;
    }
  });
  for_each_row(record.groups, [&](const std::string& name, const ByKind& kinds) {
    if (sum_of(kinds).operations != 0) add_kinds(totals.groups[name], kinds);
  });
}

}  // namespace

RankTime& RankTime::operator+=(const RankTime& more) noexcept {
  whole += more.whole;
  waiting += more.waiting;
  testing += more.testing;
  return *this;
}

std::string Totals::ranks_of(std::size_t cell) const {
  const int first = static_cast<int>(cell) * ranks_per_cell;
  const int last = std::min(first + ranks_per_cell, ranks) - 1;
  return first == last ? fmt::format("{}", first) : fmt::format("{}–{}", first, last);
}

Volume sum_of(std::span<const Volume> volumes) noexcept {
  Volume sum{};
  for (const Volume& volume : volumes) sum += volume;
  return sum;
}

Totals add_up(std::span<const statistics::Record> records, statistics::Clock::time_point end,
              const CodePlacer& place_of) {
  Totals totals;
  totals.ranks = static_cast<int>(records.size());
  totals.ranks_per_cell = statistics::ranks_per_column(totals.ranks);
  const auto width = static_cast<std::size_t>(totals.ranks_per_cell);
  const std::size_t side = (records.size() + width - 1) / width;
  totals.cells.assign(side, std::vector<ByKind>(side));
  for (std::size_t rank = 0; rank < records.size(); ++rank) {
    const statistics::Record& record = records[rank];
    totals.silent_ranks += record.life.starts == 0 ? 1 : 0;
    totals.unfinished_ranks += record.life.holders != 0 ? 1 : 0;
    totals.time += totals.times.emplace_back(time_of(record, end));
    add_traffic(totals, record, totals.cells[rank / width]);
  }
  totals.calls = waits_by_call(records, end);
  if (place_of) totals.sites = waits_by_site(records, end, place_of);
  return totals;
}

}  // namespace isomer::oshrun::report

#include "diagnostics/statistics.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <memory>
#include <mutex>
#include <span>

#include "diagnostics/call_site.hpp"
#include "diagnostics/statistics_packing.hpp"
#include "diagnostics/statistics_record.hpp"
#include "diagnostics/statistics_totals.hpp"
#include "util/bytes.hpp"

namespace isomer::statistics {
namespace {

using namespace std::chrono_literals;

/// A shorter wait that never rested is not worth the time that naming it takes.
constexpr auto shortest_named_wait = 20us;

/// Tests that follow each other as closely as this have no work between them.
constexpr auto longest_gap_in_a_loop = 1us;

std::mutex statistics_mutex;  // guards the stopwatches, the names, and the choice of a record
int column_width = 1;
int job_size = 1;
bool counting_is_wanted = false;
bool counting_is_settled = false;

/// For counting without oshrun. Its pages cost nothing until they are touched.
Record private_record;

struct ThreadsWait {
  int depth = 0;
  Clock::time_point since;
  Stopwatch* call = nullptr;
  Stopwatch* site = nullptr;
  Clock::time_point last_idle_poll;
};
thread_local ThreadsWait own_wait;

/// Relaxed: a count guards no other data.
template <class Number>
void increase(Number& counter, Number amount) noexcept {
  std::atomic_ref(counter).fetch_add(amount, std::memory_order_relaxed);
}

void add_operation(Volume& volume, std::size_t size) noexcept {
  increase<std::uint64_t>(volume.operations, 1);
  increase<std::uint64_t>(volume.bytes, size);
}

/// Relaxed, as the increase is.
template <class Number>
Number read_count(Number& counter) noexcept {
  return std::atomic_ref(counter).load(std::memory_order_relaxed);
}

Volume read_volume(Volume& volume) noexcept {
  return {read_count(volume.operations), read_count(volume.bytes)};
}

template <class Value, std::size_t LongestName, class Visit>
void for_each_row(NamedRows<Value, LongestName>& table, Visit visit) {
  for (std::size_t index = 0; index < table.used; ++index) visit(table.rows[index].value);
  visit(table.others);
}

/// The number of rows if the table is full.
template <class Value, std::size_t LongestName, std::size_t Rows>
std::uint32_t index_of_name(NamedRows<Value, LongestName, Rows>& table,
                            std::string_view name) noexcept {
  name = name.substr(0, LongestName);
  const std::lock_guard guard(statistics_mutex);
  for (std::uint32_t index = 0; index < table.used; ++index) {
    const auto& row = table.rows[index];
    if (name == std::string_view(row.name.data(), strnlen(row.name.data(), LongestName))) {
      return index;
    }
  }
  if (table.used == Rows) return Rows;
  std::ranges::copy(name, table.rows[table.used].name.begin());
  return table.used++;
}

template <class Value, std::size_t LongestName>
Value& row_at(NamedRows<Value, LongestName>& table, std::size_t index) noexcept {
  return index < table.rows.size() ? table.rows[index].value : table.others;
}

template <class Value, std::size_t LongestName>
Value& row_named(NamedRows<Value, LongestName>& table, std::string_view name) noexcept {
  return row_at(table, index_of_name(table, name));
}

/// Null if the table is full.
Stopwatch* watch_of_site(std::uintptr_t caller, std::uint32_t call) {
  SiteWaits& sites = record->sites;
  const CodeAddress& code = code_of_call(caller);
  const std::uint32_t file = index_of_name(sites.files, code.file);
  const std::lock_guard guard(statistics_mutex);
  for (SiteWaits::Site& site : std::span(sites.rows).first(sites.used)) {
    if (site.caller == caller && site.call == call) return &site.watch;
  }
  if (sites.used == sites.rows.size()) return nullptr;
  sites.rows[sites.used] = {caller, code.offset, file, call, {}};
  return &sites.rows[sites.used++].watch;
}

// Threads read the clock before they take the mutex, so their times may come out of order.

void hold(Stopwatch& watch, Clock::time_point since) noexcept {
  const std::lock_guard guard(statistics_mutex);
  ++watch.starts;
  if (watch.holders == 0) watch.last_change = std::max(watch.last_change, since);
  ++watch.holders;
}

void let_go(Stopwatch& watch, Clock::time_point now) noexcept {
  const std::lock_guard guard(statistics_mutex);
  if (--watch.holders != 0 || now < watch.last_change) return;
  watch.total += now - watch.last_change;
  watch.last_change = now;
}

}  // namespace

Record* record = nullptr;

void want(bool is_wanted) noexcept {
  const std::lock_guard guard(statistics_mutex);
  counting_is_wanted = is_wanted;
}

void use(Record* own, int ranks) noexcept {
  const std::lock_guard guard(statistics_mutex);
  // A runtime that starts again goes on counting, so that no count ever falls.
  if (own != nullptr) {
    record = own;
  } else if (counting_is_wanted && record == nullptr) {
    record = &private_record;
  }
  job_size = ranks;
  column_width = ranks_per_column(ranks);
  counting_is_settled = true;
}

bool is_settled_off() noexcept {
  const std::lock_guard guard(statistics_mutex);
  return counting_is_settled && record == nullptr;
}

Totals totals() noexcept {
  Totals sums{};
  const std::lock_guard guard(statistics_mutex);
  if (record == nullptr) return sums;
  for (std::size_t kind = 0; kind < kind_count; ++kind) {
    for (std::size_t size = 0; size < size_classes; ++size) {
      const Volume volume = read_volume(record->sizes[size][kind]);
      sums.kinds[kind] += volume;
      sums.operations_by_size[kind][size] = volume.operations;
    }
    for (std::size_t column = 0; column < record->peers.size(); ++column) {
      sums.bytes_by_peer[kind][column] = read_count(record->peers[column][kind].bytes);
    }
  }
  std::ranges::transform(record->paths, sums.paths.begin(), read_volume);
  for_each_row(record->groups, [&](ByKind& group) {
    sums.collective_calls += read_volume(group[static_cast<std::size_t>(Kind::collective)]);
  });
  for_each_row(record->files, [&](ReadsAndWrites& file) {
    for (std::size_t way = 0; way < file.size(); ++way) {
      sums.files[way].volume += read_volume(file[way].volume);
      sums.files[way].nanoseconds += read_count(file[way].nanoseconds);
    }
  });
  sums.waits = record->waiting.starts;
  sums.waiting_time = record->waiting.read(Clock::now());
  sums.idle_polls = read_count(record->idle_polls);
  sums.polling_time = Clock::duration(read_count(record->polling_time));
  return sums;
}

std::vector<PackedWord> pack(int rank) {
  if (!is_on()) return {};
  const auto copy = std::make_unique<Record>();
  {
    const std::lock_guard guard(statistics_mutex);
    *copy = *record;
  }
  let_go(copy->life, Clock::now());
  std::vector<PackedWord> words;
  for (std::size_t index = 0; index < words_per_record; ++index) {
    const auto value =
        load_unaligned<std::uint64_t>(&bytes_of(*copy)[index * sizeof(std::uint64_t)]);
    if (value != 0) words.push_back({rank * words_per_record + index, value});
  }
  return words;
}

void start() noexcept {
  if (is_on()) hold(record->life, Clock::now());
}

void stop() noexcept {
  if (is_on()) let_go(record->life, Clock::now());
}

void name_network(std::string_view description) noexcept {
  std::ranges::copy(description.substr(0, record->network.size()), record->network.begin());
}

void count(Kind kind, int rank, std::size_t size) noexcept {
  const auto index = static_cast<std::size_t>(kind);
  const auto size_class = std::min<std::size_t>((std::bit_width(size) + 1) / 2, size_classes - 1);
  // Processes of other jobs have no column.
  if (rank < job_size)
    add_operation(record->peers[static_cast<std::size_t>(rank / column_width)][index], size);
  add_operation(record->sizes[size_class][index], size);
}

void count(Path path, std::size_t size) noexcept {
  add_operation(record->paths[static_cast<std::size_t>(path)], size);
}

void count_in_group(std::string_view name, Kind kind, std::size_t size) noexcept {
  add_operation(row_named(record->groups, name)[static_cast<std::size_t>(kind)], size);
}

void count_in_file(std::string_view path, bool is_write, std::size_t size,
                   std::chrono::nanoseconds time) noexcept {
  // The end of a long path tells more than its start.
  path.remove_prefix(path.size() - std::min(path.size(), record->files.rows[0].name.size()));
  FileTraffic& traffic = row_named(record->files, path)[is_write ? 1 : 0];
  add_operation(traffic.volume, size);
  increase(traffic.nanoseconds, static_cast<std::uint64_t>(time.count()));
}

void begin_wait() noexcept {
  if (own_wait.depth++ != 0) return;
  own_wait.since = Clock::now();
  own_wait.call = own_wait.site = nullptr;
  hold(record->waiting, own_wait.since);
}

void name_wait() noexcept {
  if (own_wait.call != nullptr) return;
  try {
    const CallSite site = current_call();
    const std::uint32_t call = index_of_name(record->calls, site.name);
    own_wait.call = &row_at(record->calls, call);
    own_wait.site = watch_of_site(site.caller, call);
  } catch (const std::bad_alloc&) {
    own_wait.call = &record->calls.others;
  }
  hold(*own_wait.call, own_wait.since);
  if (own_wait.site != nullptr) hold(*own_wait.site, own_wait.since);
}

void end_wait() noexcept {
  if (--own_wait.depth != 0) return;
  const Clock::time_point now = Clock::now();
  if (now - own_wait.since >= shortest_named_wait) name_wait();
  if (own_wait.call != nullptr) let_go(*own_wait.call, now);
  if (own_wait.site != nullptr) let_go(*own_wait.site, now);
  let_go(record->waiting, now);
}

void time_poll(bool (*poll)()) {
  const Clock::time_point start = Clock::now();
  if (poll() || own_wait.depth != 0) return;
  const bool is_in_loop = start - own_wait.last_idle_poll <= longest_gap_in_a_loop;
  const Clock::time_point since = is_in_loop ? own_wait.last_idle_poll : start;
  own_wait.last_idle_poll = Clock::now();
  increase<std::uint64_t>(record->idle_polls, 1);
  increase(record->polling_time, (own_wait.last_idle_poll - since).count());
}

}  // namespace isomer::statistics

#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>
#include <string>

#include "job/job.hpp"
#include "job/nodes.hpp"
#include "job/oshrun_keys.hpp"
#include "job/pmix_client.hpp"
#include "progress/wait.hpp"
#include "util/error.hpp"

namespace isomer::job {
namespace {

struct Offer {
  std::string name;  // by which the launcher knows it
  Value own;
};

struct Exchanges {
  std::mutex mutex;
  std::map<std::string, Offer, std::less<>> by_key;
  unsigned count = 0;
};

/// Never destroyed, since a program may finalise the library from its last exit handler.
Exchanges& exchanges() {
  static auto* const all = new Exchanges;
  return *all;
}

/// `among` is empty for the whole job.
void offer(std::string_view key, ConstBytes value, std::span<const int> among) {
  Exchanges& all = exchanges();
  // PMIx caches what it has fetched, and a slow rank may have yet to fetch. So no name is used
  // twice.
  const std::string name = fmt::format("isomer.{}.{}", key, all.count++);
  if (size() > 1 && launcher() == Launcher::oshrun) {
    pmix::ask_oshrun(oshrun_keys::offer, value, name);
  } else if (size() > 1 && among.size() != 1) {
    pmix::put_and_fence(name, value, among);
  }
  const std::lock_guard lock(all.mutex);
  all.by_key[std::string(key)] = {name, {value.begin(), value.end()}};
}

std::vector<Value> split_values(ConstBytes rest) {
  std::vector<Value> values;
  while (!rest.empty()) {
    const auto length = load_unaligned<std::uint32_t>(rest.data());
    const ConstBytes value = rest.subspan(sizeof length, length);
    values.emplace_back(value.begin(), value.end());
    rest = rest.subspan(sizeof length + length);
  }
  return values;
}

/// PMIx fetches each value by a round trip to the launcher, which for all pairs of 256 ranks takes
/// seconds. So oshrun hands over any number at once.
std::vector<Value> look_up_all(std::string_view key, std::span<const int> ranks) {
  Exchanges& all = exchanges();
  const std::lock_guard lock(all.mutex);
  const auto found = all.by_key.find(key);
  for (const int asked : ranks) {
    if (found != all.by_key.end() && asked >= 0 && asked < size()) continue;
    fail("rank {} has offered nothing under '{}'", asked, key);
  }
  const auto& [name, own] = found->second;
  if (ranks.size() == 1 && ranks[0] == rank()) return {own};
  if (launcher() == Launcher::oshrun) {
    return split_values(pmix::ask_oshrun(oshrun_keys::look_up, std::as_bytes(ranks), name));
  }
  std::vector<Value> values;
  for (const int asked : ranks) values.push_back(asked == rank() ? own : pmix::get(name, asked));
  return values;
}

std::string published_name(std::string_view key) {
  return fmt::format("isomer.published.{}.{}", key, times_parted());
}

bool has_exited(int rank) {
  return launcher() == Launcher::oshrun &&
         load_unaligned<bool>(pmix::ask_oshrun(oshrun_keys::has_exited, bytes_of(rank)).data());
}

}  // namespace

void publish(std::string_view key, ConstBytes value) {
  if (size() == 1) return;
  launcher() == Launcher::oshrun
      ? void(pmix::ask_oshrun(oshrun_keys::publish, value, published_name(key)))
      : pmix::put(published_name(key), value);
}

Value find_published(std::string_view key, int rank) {
  if (launcher() != Launcher::oshrun) return pmix::try_get(published_name(key), rank);
  return split_values(pmix::ask_oshrun(oshrun_keys::look_up, bytes_of(rank), published_name(key)))
      .at(0);
}

Value await_published(std::string_view key, int rank) {
  using Clock = std::chrono::steady_clock;
  constexpr Clock::duration longest_pause = std::chrono::milliseconds(50);
  const auto start = Clock::now();
  auto next_question = start;
  Value value;
  const auto has_come = [&] {
    if (Clock::now() < next_question) return false;
    value = find_published(key, rank);
    if (value.empty() && has_exited(rank)) fail("rank {} has exited without using MPI", rank);
    next_question = Clock::now() + std::min((Clock::now() - start) / 2, longest_pause);
    return !value.empty();
  };
  wait_until(has_come, [rank](Awaited& awaited) { awaited = {"the start of a session", {rank}}; });
  return value;
}

void exchange(std::string_view key, ConstBytes value) { offer(key, value, {}); }

Value lookup(std::string_view key, int rank) { return look_up_all(key, {&rank, 1}).at(0); }

std::vector<Value> exchange_on_node(std::string_view key, ConstBytes value) {
  offer(key, value, local_ranks());
  return look_up_all(key, local_ranks());
}

Value decide_for_nodes(std::string_view key, ConstBytes value,
                       const std::function<Value(std::span<const Value>)>& decide) {
  job::exchange(key, rank() == local_ranks().front() ? value : ConstBytes{});
  job::exchange(key, rank() == 0 ? decide(look_up_all(key, node_leaders())) : Value{});
  return lookup(key, 0);
}

}  // namespace isomer::job

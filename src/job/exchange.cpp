#include <map>
#include <mutex>
#include <string>

#include "job/job.hpp"
#include "job/oshrun_keys.hpp"
#include "job/pmix_client.hpp"
#include "util/error.hpp"

namespace isomer::job {
namespace {

/// PMIx fetches each value by a round trip to the launcher, which for all pairs of 256 ranks takes
/// seconds. So oshrun hands over every value at once.
struct Exchange {
  std::vector<std::vector<std::byte>> values;  // by rank
  std::string pmix_key;                        // where they are instead, under other launchers
};

struct Exchanges {
  std::mutex mutex;
  std::map<std::string, Exchange, std::less<>> by_key;
  unsigned count = 0;
};

/// Never destroyed, since a program may finalise the library from its last exit handler.
Exchanges& exchanges() {
  static auto* const all = new Exchanges;
  return *all;
}

std::vector<std::vector<std::byte>> split_gathered(ConstBytes rest) {
  std::vector<std::vector<std::byte>> values;
  while (!rest.empty()) {
    const auto length = load_unaligned<std::uint32_t>(rest.data());
    const ConstBytes value = rest.subspan(sizeof length, length);
    values.emplace_back(value.begin(), value.end());
    rest = rest.subspan(sizeof length + length);
  }
  return values;
}

}  // namespace

void exchange(std::string_view key, ConstBytes value) {
  Exchanges& all = exchanges();
  Exchange result;
  if (size() == 1) {
    result.values.emplace_back(value.begin(), value.end());
  } else if (launcher() == Launcher::oshrun) {
    result.values = split_gathered(pmix::ask_oshrun(oshrun_keys::gather, value));
  } else {
    // PMIx caches what it has fetched, so no key of its own is used twice.
    result.pmix_key = fmt::format("isomer.{}.{}", key, all.count++);
    pmix::put_and_fence(result.pmix_key, value);
  }
  const std::lock_guard lock(all.mutex);
  all.by_key[std::string(key)] = std::move(result);
}

std::vector<std::byte> lookup(std::string_view key, int rank) {
  Exchanges& all = exchanges();
  const std::lock_guard lock(all.mutex);
  const auto found = all.by_key.find(key);
  if (found == all.by_key.end() || rank < 0 || rank >= size()) {
    fail("rank {} has offered nothing under '{}'", rank, key);
  }
  const auto& [values, pmix_key] = found->second;
  return pmix_key.empty() ? values.at(rank) : pmix::get(pmix_key, rank);
}

}  // namespace isomer::job

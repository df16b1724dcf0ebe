#include "wait_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace isomer::oshrun {
namespace {

/// Fewer ranks are easier to read one by one.
constexpr std::size_t fewest_in_a_pattern = 3;

/// Ranks by what is said of them.
using Lines = std::map<std::string, std::vector<int>>;

struct Waiting {
  int rank;
  const ThreadWait* wait;
};

std::string name_peers(const ThreadWait& wait, int job_size) {
  std::vector<int> ranks = wait.ranks;
  std::ranges::sort(ranks);
  ranks.erase(std::unique(ranks.begin(), ranks.end()), ranks.end());
  if (ranks.size() <= 1 || wait.needs_all) return ranks.empty() ? "" : name_ranks(ranks);
  return std::ssize(ranks) == job_size ? "any rank" : "any of " + name_ranks(ranks);
}

/// For a wait on one peer: how far round the job that is, as "rank + 1" or "rank - 1".
std::string name_distance(const Waiting& waiting, int job_size) {
  if (waiting.wait->ranks.size() != 1) return {};
  const int ahead = (waiting.wait->ranks.front() - waiting.rank + job_size) % job_size;
  return 2 * ahead <= job_size ? fmt::format("its rank + {}", ahead)
                               : fmt::format("its rank - {}", job_size - ahead);
}

/// These waits have the same call, place and subject, and differ at most in their peers.
void add_lines(const std::string& call, const std::vector<Waiting>& alike, int job_size,
               Lines& lines) {
  std::map<std::string, std::size_t> uses;
  for (const Waiting& waiting : alike) {
    ++uses[name_peers(*waiting.wait, job_size)];
    if (waiting.wait->ranks.size() == 1) ++uses[name_distance(waiting, job_size)];
  }
  for (const Waiting& waiting : alike) {
    std::string peers = name_peers(*waiting.wait, job_size);
    const std::string distance = name_distance(waiting, job_size);
    if (!distance.empty() && uses[distance] > uses[peers] &&
        uses[distance] >= fewest_in_a_pattern) {
      peers = distance;
    }
    const std::string& what = waiting.wait->what;
    std::string text = call;
    if (!peers.empty()) text += " waits for " + peers;
    if (!what.empty()) text += (peers.empty() ? " waits for " : ": ") + what;
    lines[text].push_back(waiting.rank);
  }
}

}  // namespace

std::string name_ranks(const std::vector<int>& ranks) {
  std::string text = ranks.size() == 1 ? "rank " : "ranks ";
  for (std::size_t first = 0, last = 0; first < ranks.size(); first = ++last) {
    while (last + 1 < ranks.size() && ranks[last + 1] == ranks[last] + 1) ++last;
    text += fmt::format("{}{}", first == 0 ? "" : ", ", ranks[first]);
    if (last != first) text += fmt::format("-{}", ranks[last]);
  }
  return text;
}

std::string describe_waits(const JobState& job, const PlaceFinder& place_of) {
  const int job_size = static_cast<int>(job.size());
  Lines lines;
  std::map<std::pair<std::string, std::string>, std::vector<Waiting>> by_call_and_subject;
  for (int rank = 0; rank < job_size; ++rank) {
    const RankState& state = job[static_cast<std::size_t>(rank)];
    if (state.kind == RankState::Kind::gone) {
      lines["finished"].push_back(rank);
    } else if (state.waits.empty()) {
      lines[state.position.empty() ? "running, and not waiting in any call"
                                   : "running " + state.position]
          .push_back(rank);
    }
    for (const ThreadWait& wait : state.waits) {
      const std::string place = place_of(rank, wait.caller);
      const std::string call = fmt::format("{}{}{}{}", wait.is_polling ? "polling with " : "",
                                           wait.call, place.empty() ? "" : " ", place);
      by_call_and_subject[{call, wait.what}].push_back({rank, &wait});
    }
  }
  for (const auto& [key, alike] : by_call_and_subject) add_lines(key.first, alike, job_size, lines);

  std::vector<std::pair<std::vector<int>, std::string>> by_ranks;
  for (auto& [text, ranks] : lines) {
    ranks.erase(std::unique(ranks.begin(), ranks.end()), ranks.end());
    by_ranks.emplace_back(ranks, text);
  }
  std::ranges::sort(by_ranks);
  std::string report;
  for (const auto& [ranks, text] : by_ranks)
    report += fmt::format("\n  {}: {}", name_ranks(ranks), text);
  return report;
}

}  // namespace isomer::oshrun

#include "checks/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "diagnostics/call_site.hpp"

namespace isomer::checks {
namespace {

std::string remark_on_lines(const CodeAddress& first, const CodeAddress& second) {
  const std::string one = line_at(first);
  const std::string other = line_at(second);
  if (one == other) return one.empty() ? "" : "; both calls are " + one;
  if (one.empty()) return "; the second call is " + other;
  if (other.empty()) return "; the first call is " + one;
  return fmt::format("; the calls are {} and {}", one, other);
}

}  // namespace

// The encoding is a run of strings, each ended by a null character.
std::string CallSummary::encode() const {
  std::string encoded = group + '\0' + call + '\0' + kind + '\0';
  encoded += fmt::format("{1}{0}{2}{0}", '\0', code.file, code.offset);
  for (const auto& [name, key, text] : arguments) {
    encoded += fmt::format("{1}{0}{2}{0}{3}{0}", '\0', name, key, text);
  }
  return encoded;
}

CallSummary CallSummary::decode(ConstBytes encoded) {
  std::string_view rest(reinterpret_cast<const char*>(encoded.data()), encoded.size());
  const auto next = [&rest] {
    std::string word(rest.substr(0, rest.find('\0')));
    rest.remove_prefix(std::min(word.size() + 1, rest.size()));
    return word;
  };
  CallSummary account{
      next(), next(), next(), {}, {next(), std::strtoull(next().c_str(), nullptr, 10)}};
  while (!rest.empty()) account.arguments.push_back({next(), next(), next()});
  return account;
}

std::optional<std::string> CallComparison::add(int rank, const CallSummary& account) {
  if (accounts_++ == 0) group_ = account.group;
  if (auto finding = compare({rank, account.call, {"", account.kind, ""}, account.code}))
    return finding;
  for (const Argument& given : account.arguments) {
    if (auto finding = compare({rank, account.call, given, account.code})) return finding;
  }
  return std::nullopt;
}

std::optional<std::string> CallComparison::compare(Precedent given) {
  const auto found = std::ranges::find_if(precedents_, [&](const Precedent& precedent) {
    return precedent.argument.name == given.argument.name;
  });
  if (found == precedents_.end()) {
    precedents_.push_back(std::move(given));
    return std::nullopt;
  }
  if (found->argument.key == given.argument.key) return std::nullopt;

  const auto tell = [](const Precedent& one) {
    const std::string& text = one.argument.text;
    return fmt::format("rank {} called {}{}{}", one.rank, one.call, text.empty() ? "" : " with ",
                       text);
  };
  const bool in_order = found->rank <= given.rank;
  const Precedent& first = in_order ? *found : given;
  const Precedent& second = in_order ? given : *found;
  return fmt::format("the ranks disagree on the {} of collective {} on {}: {}, but {}{}",
                     given.argument.name.empty() ? "call" : given.argument.name, number_, group_,
                     tell(first), tell(second), remark_on_lines(first.code, second.code));
}

std::string CallComparison::describe_absence(int members) const {
  const Precedent& first = precedents_.front();
  const std::string line = line_at(first.code);
  return fmt::format("rank {} called {} as collective {} on {}, but {} of its {} ranks never did{}",
                     first.rank, first.call, number_, group_, members - accounts_, members,
                     line.empty() ? "" : "; the call is " + line);
}

}  // namespace isomer::checks

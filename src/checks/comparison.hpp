// What the members of a group say of one collective, and whether they agree.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "diagnostics/code_address.hpp"
#include "util/bytes.hpp"

namespace isomer::checks {

/// Members that give an argument of the same name must give the same key. One to whom an argument
/// means nothing leaves it out.
struct Argument {
  std::string name;  // "root"
  std::string key;
  std::string text;  // "root 2"
};

using Arguments = std::vector<Argument>;

/// For an argument whose text says all.
inline Argument argument(std::string name, const std::string& text) {
  return {std::move(name), text, text};
}

/// One member's account of a collective.
struct CallSummary {
  std::string group;  // as a report names it
  std::string call;
  std::string kind;  // equal for calls that may stand in for each other
  Arguments arguments;
  CodeAddress code{};  // of the call; `submit` fills it in

  std::string encode() const;
  static CallSummary decode(ConstBytes encoded);
};

class CallComparison {
 public:
  /// `number` counts the group's collectives from 1.
  explicit CallComparison(std::uint64_t number) noexcept : number_(number) {}

  /// The finding, if the account disagrees with an earlier one or with itself.
  std::optional<std::string> add(int rank, const CallSummary& account);

  int accounts() const noexcept { return accounts_; }

  /// The finding, if no more of the `members` will give an account.
  std::string describe_absence(int members) const;

 private:
  struct Precedent {
    int rank;
    std::string call;
    Argument argument;
    CodeAddress code;
  };

  std::optional<std::string> compare(Precedent given);

  std::uint64_t number_;
  int accounts_ = 0;
  std::string group_;
  std::vector<Precedent> precedents_;  // the first is the kind of call
};

}  // namespace isomer::checks

#include "checks/pairing.hpp"

#include <string_view>

#include "util/error.hpp"

namespace isomer::checks {

std::string PartEnd::encode() const {
  return std::string(reinterpret_cast<const char*>(&numbers), sizeof numbers) + text + '\0' +
         collective;
}

PartEnd PartEnd::decode(ConstBytes encoded) {
  const std::string_view all(reinterpret_cast<const char*>(encoded.data()), encoded.size());
  const std::size_t gap = all.find('\0', sizeof(Numbers));
  if (gap == std::string_view::npos) fail("refused a check of only {} bytes", all.size());
  return {load_unaligned<Numbers>(encoded.data()),
          std::string(all.substr(sizeof(Numbers), gap - sizeof(Numbers))),
          std::string(all.substr(gap + 1))};
}

PartPairing::Group& PartPairing::group_of(Occasion occasion) {
  occasion.number = 0;
  return groups_[occasion];
}

std::optional<std::string> PartPairing::add_own(const Occasion& occasion,
                                                const std::vector<PartEnd>& ends) {
  Group& group = group_of(occasion);
  group.latest = occasion.number;
  for (const PartEnd& end : ends) {
    const PartEnd::Numbers& own = end.numbers;
    group.own.emplace(Key{occasion.number, own.peer, own.is_sender != 0, own.turn}, end);
  }
  while (!group.early.empty() && group.early.begin()->first.number <= group.latest) {
    const auto theirs = group.early.extract(group.early.begin());
    if (auto finding = pair(group, theirs.key(), theirs.mapped())) return finding;
  }
  return std::nullopt;
}

std::optional<std::string> PartPairing::add_peers(const Occasion& occasion, int rank,
                                                  const PartEnd& end) {
  Group& group = group_of(occasion);
  const Key key{occasion.number, rank, end.numbers.is_sender == 0, end.numbers.turn};
  if (occasion.number <= group.latest) return pair(group, key, end);
  group.early.emplace(key, end);
  return std::nullopt;
}

std::optional<std::string> PartPairing::pair(Group& group, const Key& key,
                                             const PartEnd& theirs) const {
  const auto own = group.own.extract(key);
  const char* difference = "size";
  if (own) {
    if (key.is_sender) return std::nullopt;  // the receiver has both ends too
    const PartEnd::Numbers& expected = own.mapped().numbers;
    const PartEnd::Numbers& sent = theirs.numbers;
    if (sent.size == expected.size) {
      if (sent.type == expected.type || sent.is_typed == 0 || expected.is_typed == 0)
        return std::nullopt;
      difference = "type";
    }
  }
  const std::string ours = own ? own.mapped().text : "nothing";
  return fmt::format(
      "the ranks disagree on the {} of a part of collective {}, {}: rank {} sends {} to rank {}, "
      "which expects {}",
      difference, key.number, theirs.collective, key.is_sender ? own_rank_ : key.peer,
      key.is_sender ? ours : theirs.text, key.is_sender ? key.peer : own_rank_,
      key.is_sender ? theirs.text : ours);
}

}  // namespace isomer::checks

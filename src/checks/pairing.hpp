// Compares the two ends of each part of a collective whose parts differ: the v and w forms, and
// those among neighbours. No rank learns of more parts than its own.
//
// Each end of a part that is not empty tells the other end of it. So a member that is told of a
// part in a collective for which it has none has given an empty one, and empty parts cost no
// message.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "checks/occasion.hpp"
#include "util/bytes.hpp"

namespace isomer::checks {

/// What a member says of a part that it sends or receives, and that is not empty.
struct PartEnd {
  struct Numbers {
    std::int32_t peer;
    std::int16_t is_sender;
    std::int16_t is_typed;  // or else it matches any type
    std::uint64_t turn;     // counts the parts that go the same way between these two ranks
    std::uint64_t size;
    std::uint64_t type;  // a hash of its signature
  };

  Numbers numbers;
  std::string text;          // "4 of MPI_INT (16 bytes)"
  std::string collective{};  // "MPI_Gatherv on MPI_COMM_WORLD"

  std::string encode() const;
  static PartEnd decode(ConstBytes encoded);
};

/// One rank's. Both calls give the first finding, and only one end of a part ever does.
class PartPairing {
 public:
  explicit PartPairing(int own_rank) noexcept : own_rank_(own_rank) {}

  /// All of this rank's ends in one collective. A group's collectives come in order.
  std::optional<std::string> add_own(const Occasion& occasion, const std::vector<PartEnd>& ends);

  /// An end that `rank` has told us of.
  std::optional<std::string> add_peers(const Occasion& occasion, int rank, const PartEnd& end);

 private:
  /// A part, as this rank sees it.
  struct Key {
    std::uint64_t number;  // of the collective
    int peer;
    bool is_sender;
    std::uint64_t turn;

    auto operator<=>(const Key&) const = default;
  };

  struct Group {
    std::uint64_t latest = 0;      // of the collectives that this rank has added
    std::map<Key, PartEnd> own;    // until the other end comes
    std::map<Key, PartEnd> early;  // peers' ends in later collectives
  };

  Group& group_of(Occasion occasion);
  std::optional<std::string> pair(Group& group, const Key& key, const PartEnd& theirs) const;

  int own_rank_;
  /// Under the number 0. An entry outlives its group: a peer may tell of a part at any later time.
  std::map<Occasion, Group> groups_;
};

}  // namespace isomer::checks

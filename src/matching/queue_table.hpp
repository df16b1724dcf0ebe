// A first-in, first-out queue for each key, made of links that lie in the entries themselves.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "matching/key.hpp"

namespace isomer::matching {

/// The links of one key form a ring. Only the oldest is in its bucket's chain, so a long queue
/// does not slow down the keys that share its bucket.
struct Link {
  Key key;
  Link* newer;
  Link* older;
  Link* next_key;
};

class QueueTable {
 public:
  /// Where the table points to a key's oldest link, or to null. It holds until the table changes.
  using Place = Link**;

  QueueTable();

  [[gnu::always_inline]] Place find(const Key& key) noexcept {
    Place place = &buckets_[bucket_of(key)];
    while (*place != nullptr && (*place)->key != key) place = &(*place)->next_key;
    return place;
  }

  [[gnu::always_inline]] void append(Link& link) {
    Place place = find(link.key);
    if (Link* const oldest = *place) {
      link.newer = oldest;
      link.older = oldest->older;
      oldest->older->newer = &link;
      oldest->older = &link;
      return;
    }
    link.newer = link.older = &link;
    link.next_key = nullptr;
    *place = &link;
    if (--room_ == 0) [[unlikely]] {
      grow();
    }
  }

  [[gnu::always_inline]] Link& take_oldest(Place place) noexcept {
    Link& link = **place;
    if (link.newer == &link) {
      *place = link.next_key;
      ++room_;
    } else {
      leave_ring(link);
      link.newer->next_key = link.next_key;
      *place = link.newer;
    }
    return link;
  }

  void remove(Link& link) noexcept;

  template <class Visit>
  void for_each(Visit visit) const {
    for (Link* oldest : buckets_) {
      for (; oldest != nullptr; oldest = oldest->next_key) {
        visit(*oldest);
        for (Link* link = oldest->newer; link != oldest; link = link->newer) visit(*link);
      }
    }
  }

 private:
  static void leave_ring(const Link& link) noexcept {
    link.older->newer = link.newer;
    link.newer->older = link.older;
  }

  /// Multiplying by large odd numbers spreads runs of tags or sources over the top bits.
  std::size_t bucket_of(const Key& key) const noexcept {
    const std::uint32_t mixed =
        static_cast<std::uint32_t>(key.tag) * 0x9E3779B1U +
        static_cast<std::uint32_t>(key.source) * 0x6A09E667U +
        static_cast<std::uint32_t>(key.context ^ key.context >> 32U) * 0xBB67AE85U;
    return mixed >> shift_;
  }

  [[gnu::cold]] void grow();

  std::vector<Link*> buckets_;
  unsigned shift_;
  std::size_t room_;  // how many more keys fill half of the buckets
};

}  // namespace isomer::matching

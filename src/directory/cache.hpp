// This rank's copies of data whose home is elsewhere.
#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "directory/memory.hpp"

namespace isomer::directory::detail {

/// The bytes of one range that was acquired. It serves any range within that.
class Copy {
 public:
  /// Of a piece whose bytes here are not known to be any version's.
  static constexpr Version no_version = ~Version{0};

  Copy(const Memory& memory, Span bytes);

  /// As aligned as `offset` is, up to a cache line.
  std::byte* at(std::size_t offset) const noexcept { return start_ + (offset - span.begin); }
  Version& version_of(std::size_t piece) noexcept { return versions_[piece - first_piece_]; }

  bool has_no_version() const noexcept;

  const std::uint64_t allocation;
  const Span span;

  /// Set while its one user may write to it, be that the program or a transfer.
  bool is_private = false;

 private:
  friend class Cache;

  std::unique_ptr<std::byte[]> storage_;
  std::byte* start_;
  std::size_t first_piece_;
  std::vector<Version> versions_;
  int users_ = 0;
  bool is_listed_ = true;
};

class Cache {
 public:
  using Entry = std::list<Copy>::iterator;

  explicit Cache(std::size_t limit) noexcept : limit_(limit) {}

  /// A copy that contains `span`, or a new one with no versions. A mutable one has no other user,
  /// and a constant one no private user. Refuses, and evicts nothing, if there cannot be room.
  Entry take(const Memory& memory, Span span, bool is_mutable);

  /// A copy of `span` from one that others are reading, and that has gone stale in part.
  Entry exchange(Entry stale, const Memory& memory, Span span);

  bool has_other_users(Entry copy) const noexcept { return copy->users_ > 1; }
  void give_back(Entry copy) noexcept;

  /// Drops an allocation's copies, each as soon as it has no user.
  void forget(std::uint64_t allocation) noexcept;

  std::size_t size() const noexcept { return size_; }
  std::uint64_t evictions() const noexcept { return evictions_; }

 private:
  using Key = std::pair<std::uint64_t, std::size_t>;  // an allocation, and an offset in it

  Entry add(const Memory& memory, Span span);
  Entry use(Entry copy) noexcept;
  void unlist(Entry copy) noexcept;
  void drop(Entry copy) noexcept;

  std::size_t limit_;
  std::size_t size_ = 0;
  std::size_t size_in_use_ = 0;
  std::uint64_t evictions_ = 0;
  std::list<Copy> in_use_;
  std::list<Copy> idle_;  // the least recently used first
  std::multimap<Key, Entry> listed_;
  std::map<std::uint64_t, std::size_t> longest_;  // by allocation; it bounds a search
};

}  // namespace isomer::directory::detail

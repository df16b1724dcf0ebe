// What messages and receives are matched by.
#pragma once

#include <cstdint>

namespace isomer::matching {

constexpr int any_source = -1;
constexpr int any_tag = -2;

/// Which fields of a pattern are wildcards, one bit each.
using Shape = unsigned;
constexpr Shape exact = 0;
constexpr Shape wild_source = 1;
constexpr Shape wild_tag = 2;
constexpr Shape shape_count = 4;

/// What a program learns of a key.
struct Label {
  std::int32_t source;
  std::int32_t tag;
};

/// Keeps the messages of one communicator, or one kind of notification, apart from all others.
using ContextId = std::uint64_t;

/// A message's envelope or, if wildcards are allowed, a receive's pattern.
struct Key {
  ContextId context;
  std::int32_t source;
  std::int32_t tag;

  bool operator==(const Key&) const = default;

  constexpr Label label() const noexcept { return {source, tag}; }

  constexpr Shape shape() const noexcept {
    return (source == any_source ? wild_source : exact) | (tag == any_tag ? wild_tag : exact);
  }

  /// The one pattern of that shape which matches this envelope.
  constexpr Key widened(Shape to) const noexcept {
    return {context, (to & wild_source) != 0 ? any_source : source,
            (to & wild_tag) != 0 ? any_tag : tag};
  }

  constexpr bool matches(const Key& envelope) const noexcept {
    return context == envelope.context && (source == envelope.source || source == any_source) &&
           (tag == envelope.tag || tag == any_tag);
  }
};

}  // namespace isomer::matching

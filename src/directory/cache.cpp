#include "directory/cache.hpp"

#include <algorithm>

#include "directory/refusal.hpp"

namespace isomer::directory::detail {
namespace {

constexpr std::size_t copy_alignment = 64;

}  // namespace

Copy::Copy(const Memory& memory, Span bytes)
    : allocation(memory.number()),
      span(bytes),
      storage_(std::make_unique_for_overwrite<std::byte[]>(bytes.size() + copy_alignment)),
      start_(storage_.get() +
             (bytes.begin - reinterpret_cast<std::uintptr_t>(storage_.get())) % copy_alignment),
      first_piece_(bytes.begin / memory.placement().piece_size()),
      versions_((bytes.end - 1) / memory.placement().piece_size() + 1 - first_piece_, no_version) {}

bool Copy::has_no_version() const noexcept {
  return std::ranges::all_of(versions_, [](Version version) { return version == no_version; });
}

Cache::Entry Cache::take(const Memory& memory, Span span, bool is_mutable) {
  const std::size_t earliest = span.end - std::min(span.end, longest_[memory.number()]);
  for (auto next = listed_.upper_bound({memory.number(), span.begin});
       next != listed_.begin() && (--next)->first >= Key{memory.number(), earliest};) {
    const Entry copy = next->second;
    if (copy->span.contains(span) && (is_mutable ? copy->users_ == 0 : !copy->is_private)) {
      return use(copy);
    }
  }
  return add(memory, span);
}

Cache::Entry Cache::exchange(Entry stale, const Memory& memory, Span span) {
  const Entry fresh = add(memory, span);
  std::copy_n(stale->at(span.begin), span.size(), fresh->at(span.begin));
  std::copy_n(&stale->version_of(fresh->first_piece_), fresh->versions_.size(),
              fresh->versions_.begin());
  unlist(stale);
  give_back(stale);
  return fresh;
}

Cache::Entry Cache::add(const Memory& memory, Span span) {
  if (span.size() > limit_) {
    refuse("a copy of {} bytes is larger than the cache, which holds {}", span.size(), limit_);
  }
  if (span.size() > limit_ - size_in_use_) {
    refuse("a copy of {} bytes does not fit the cache: {} of its {} are acquired", span.size(),
           size_in_use_, limit_);
  }
  for (; span.size() > limit_ - size_; ++evictions_) drop(idle_.begin());
  const Entry copy = idle_.emplace(idle_.end(), memory, span);
  size_ += span.size();
  listed_.emplace(Key{memory.number(), span.begin}, copy);
  std::size_t& longest = longest_[memory.number()];
  longest = std::max(longest, span.size());
  return use(copy);
}

Cache::Entry Cache::use(Entry copy) noexcept {
  if (copy->users_++ == 0) {
    in_use_.splice(in_use_.end(), idle_, copy);
    size_in_use_ += copy->span.size();
  }
  return copy;
}

void Cache::give_back(Entry copy) noexcept {
  if (--copy->users_ != 0) return;
  copy->is_private = false;
  idle_.splice(idle_.end(), in_use_, copy);
  size_in_use_ -= copy->span.size();
  if (!copy->is_listed_) drop(copy);
}

void Cache::forget(std::uint64_t allocation) noexcept {
  for (auto next = listed_.lower_bound({allocation, 0});
       next != listed_.end() && next->first.first == allocation;) {
    const Entry copy = (next++)->second;
    copy->users_ == 0 ? drop(copy) : unlist(copy);
  }
  longest_.erase(allocation);
}

void Cache::unlist(Entry copy) noexcept {
  if (!std::exchange(copy->is_listed_, false)) return;
  auto listing = listed_.lower_bound({copy->allocation, copy->span.begin});
  while (&*listing->second != &*copy) ++listing;
  listed_.erase(listing);
}

void Cache::drop(Entry copy) noexcept {
  unlist(copy);
  size_ -= copy->span.size();
  idle_.erase(copy);
}

}  // namespace isomer::directory::detail

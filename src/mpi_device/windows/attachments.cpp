#include "mpi_device/windows/attachments.hpp"

namespace isomer::device {

const Attachment* Attachments::find(std::uint64_t address, std::size_t size) const noexcept {
  const Attachment* const nearest = last_starting_by(address);
  return nearest != nullptr && nearest->holds(address, size) ? nearest : nullptr;
}

const Attachment* Attachments::find_overlap(const Attachment& attachment) const noexcept {
  if (attachment.size == 0) return nullptr;
  const Attachment* const nearest = last_starting_by(attachment.address + attachment.size - 1);
  return nearest != nullptr && nearest->address + nearest->size > attachment.address ? nearest
                                                                                     : nullptr;
}

void Attachments::add(const Attachment& attachment) {
  if (attachment.size == 0) return void(empty_ones_.insert(attachment.address));
  while (const Attachment* const stale = find_overlap(attachment))
    by_address_.erase(stale->address);
  by_address_.emplace(attachment.address, attachment);
}

bool Attachments::remove(std::uint64_t address) noexcept {
  // An empty one goes first: taking away too little is safe until the other is detached too.
  const auto empty = empty_ones_.find(address);
  if (empty == empty_ones_.end()) return by_address_.erase(address) != 0;
  empty_ones_.erase(empty);
  return true;
}

const Attachment* Attachments::last_starting_by(std::uint64_t address) const noexcept {
  const auto next = by_address_.upper_bound(address);
  return next == by_address_.begin() ? nullptr : &std::prev(next)->second;
}

}  // namespace isomer::device

#include "notify/mailbox.hpp"

#include <vector>

#include "rma/exposure.hpp"
#include "rma/message.hpp"
#include "util/object_pool.hpp"

namespace isomer::notify {
namespace {

/// By number. Never destroyed by `exit`, during which peers are still served.
std::vector<Mailbox*>& mailboxes = *new std::vector<Mailbox*>;

/// Over a network, notifications come by the batch and mostly before they are expected.
ObjectPool<matching::Unexpected, 512> early_ones;

}  // namespace

void Expectation::describe(int rank, Awaited& awaited) const {
  awaited.what = key.tag == matching::any_tag ? "a notification with any tag"
                                              : fmt::format("a notification with tag {}", key.tag);
  if (key.source != matching::any_source) awaited.ranks = {rank};
}

Mailbox::Mailbox(std::uint32_t number, Bytes memory)
    : number_(static_cast<std::uint16_t>(number)), memory_(memory) {
  if (number >= mailboxes.size()) mailboxes.resize(number + 1);
  mailboxes[number] = this;
  rma::set_handler(rma::Topic::notification, handle);
}

Mailbox::~Mailbox() {
  mailboxes[number_] = nullptr;
  while (matching::Unexpected* const unread = unexpected_.first()) {
    unexpected_.remove(*unread);
    early_ones.give_back(unread);
  }
  early_ones.clear();
}

void Mailbox::expect_after_search(Expectation& expectation) {
  for (matching::Key taken{}; expectation.missing != 0 && try_take(expectation.key, taken);) {
    expectation.last = taken.label();
    --expectation.missing;
  }
  if (expectation.missing == 0) return expectation.done->on_transferred();
  expected_.post(expectation);
}

bool Mailbox::try_take(const matching::Key& pattern, matching::Key& taken) {
  matching::Unexpected* const found = unexpected_.find(pattern);
  if (found == nullptr) return false;
  taken = found->envelope();
  unexpected_.remove(*found);
  early_ones.give_back(found);
  return true;
}

[[gnu::always_inline]] inline void Mailbox::arrive(const matching::Key& key) {
  auto* const expectation =
      static_cast<Expectation*>(expected_.take_if(key, [](matching::Posted& entry) {
        return --static_cast<Expectation&>(entry).missing == 0;
      }));
  if (expectation == nullptr)
    return unexpected_.add(*new (early_ones.take()) matching::Unexpected, key);
  expectation->last = key.label();
  if (expectation->missing == 0) expectation->done->on_transferred();
}

void Mailbox::handle(int sender, ConstBytes message) {
  const auto header = rma::take_header<NotificationHeader>(message);
  const matching::Key key = header.key();
  if (key.shape() != matching::exact) [[unlikely]] {
    fail("refused a notification with a wildcard from rank {}", sender);
  }
  const std::size_t number = header.address().mailbox;
  Mailbox* const mailbox = number < mailboxes.size() ? mailboxes[number] : nullptr;
  if (const symmetric::Place place = header.place(); !message.empty()) {
    std::byte* const start =
        mailbox != nullptr && mailbox->owns(place, message.size())
            ? &mailbox->memory_[place.offset]
            : rma::reach_for(sender, place, message.size(), symmetric::Access::write);
    if (start == nullptr) return;
    copy_bytes(start, message);
  }
  if (mailbox != nullptr) mailbox->arrive(key);
}

}  // namespace isomer::notify

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <deque>
#include <vector>

#include "matching/posted_queue.hpp"
#include "matching/unexpected_queue.hpp"

namespace isomer::matching {
namespace {

int pick(int from, int to) { return *rc::gen::resize(100, rc::gen::inRange(from, to)); }

Key random_envelope(int tags) {
  return {static_cast<std::uint32_t>(pick(0, 2)), pick(0, 3), pick(0, tags)};
}

Key random_pattern(int tags) {
  return random_envelope(tags).widened(pick(0, 2) == 0 ? exact : static_cast<Shape>(pick(0, 4)));
}

/// The model's own idea of a match.
bool model_matches(const Key& pattern, const Key& envelope) {
  if (pattern.context != envelope.context) return false;
  if (pattern.source >= 0 && pattern.source != envelope.source) return false;
  return pattern.tag < 0 || pattern.tag == envelope.tag;
}

template <class Entry, class Test>
Entry* first_in(const std::vector<Entry*>& list, Test test) {
  const auto found = std::ranges::find_if(list, test);
  return found == list.end() ? nullptr : *found;
}

// Few tags make long queues for one key; many make the table grow.
RC_GTEST_PROP(PostedQueue, AgreesWithAListSearchedInOrder, ()) {
  const int tags = *rc::gen::element(2, 60);
  const int posts_in_ten = *rc::gen::element(4, 6);     // the first often empties the queue
  const int in_order_in_ten = *rc::gen::element(0, 9);  // the second leaves its line unbroken
  PostedQueue queue;
  std::deque<Posted> entries;
  std::vector<Posted*> model;
  for (int step = 0; step < 200; ++step) {
    const int action = pick(0, 10);
    if (action < posts_in_ten) {
      Posted& entry = entries.emplace_back();
      entry.key = random_pattern(tags);
      queue.post(entry);
      model.push_back(&entry);
    } else if (action < 9) {
      Key envelope = random_envelope(tags);
      if (!model.empty() && pick(0, 10) < in_order_in_ten) {
        const Key& oldest = model.front()->key;
        envelope = {oldest.context, std::max(oldest.source, 0), std::max(oldest.tag, 0)};
      }
      Posted* const expected =
          first_in(model, [&](const Posted* entry) { return model_matches(entry->key, envelope); });
      RC_ASSERT((queue.find(envelope) == expected && queue.take(envelope) == expected));
      std::erase(model, expected);
    } else if (!model.empty()) {
      Posted* const cancelled = model[pick(0, static_cast<int>(model.size()))];
      queue.remove(*cancelled);
      std::erase(model, cancelled);
    }
    RC_ASSERT(queue.empty() == model.empty());
  }
}

RC_GTEST_PROP(UnexpectedQueue, AgreesWithAListSearchedInOrder, ()) {
  const int tags = *rc::gen::element(2, 60);
  const int arrivals_in_ten = *rc::gen::element(2, 6);  // the first often empties the queue
  UnexpectedQueue queue;
  std::deque<Unexpected> entries;
  std::vector<Unexpected*> model;
  for (int step = 0; step < 200; ++step) {
    if (pick(0, 10) < arrivals_in_ten) {
      model.push_back(&entries.emplace_back());
      queue.add(entries.back(), random_envelope(tags));
      continue;
    }
    const Key pattern = random_pattern(tags);
    Unexpected* const expected = first_in(
        model, [&](const Unexpected* entry) { return model_matches(pattern, entry->envelope()); });
    RC_ASSERT((queue.find(pattern) == expected));
    if (expected != nullptr && pick(0, 4) != 0) {
      queue.remove(*expected);
      std::erase(model, expected);
    }
    RC_ASSERT(queue.empty() == model.empty());
  }
}

TEST(QueueTable, ASearchPassesFewOtherKeysHoweverManyThereAre) {
  for (const bool by_tag : {true, false}) {
    QueueTable table;
    std::vector<Link> links(10000);
    for (int number = 0; Link & link : links) {
      link.key = by_tag ? Key{4, 1, number} : Key{4, number, 1};
      table.append(link);
      ++number;
    }
    for (const Link& link : links) {
      ASSERT_EQ(*table.find(link.key), &link);
      int chain = 0;
      for (const Link* other = &link; other != nullptr; other = other->next_key) ++chain;
      ASSERT_LE(chain, 4);
    }
  }
}

}  // namespace
}  // namespace isomer::matching

// A map whose entries come and go at a high rate.
#pragma once

#include <utility>

namespace isomer {

/// It keeps the last entry that was removed, with whatever memory its value holds, for the next
/// that is added. So a run of entries that follow each other allocates nothing.
template <class Map>
class Recycling : public Map {
 public:
  /// A new entry's value is as the last removed one was left, or else a default.
  typename Map::mapped_type& find_or_add(const typename Map::key_type& key) {
    if (spare_.empty()) return (*this)[key];
    spare_.key() = key;
    auto result = this->insert(std::move(spare_));
    spare_ = std::move(result.node);
    return result.position->second;
  }

  /// The value stays readable until the next entry is added or removed.
  typename Map::mapped_type& remove(typename Map::iterator entry) {
    spare_ = this->extract(entry);
    return spare_.mapped();
  }

 private:
  typename Map::node_type spare_;
};

}  // namespace isomer

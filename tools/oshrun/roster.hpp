// What the ranks have told the launcher. PMIx's thread writes it and the supervisor reads it.
#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "platform/descriptor.hpp"

namespace isomer::oshrun {

enum class Standing { never_joined, joined, left };

class Roster {
 public:
  explicit Roster(int ranks);

  void set_standing(int rank, Standing standing);
  Standing standing(int rank) const;

  /// How often a rank has initialized the library, and the most that any has.
  int joins_of(int rank) const;
  int most_joins() const;

  /// The first request counts.
  void request_end(int status);
  std::optional<int> requested_end() const;

  /// Becomes readable when `most_joins` grows, and at a request to end.
  int news() const noexcept { return news_.get(); }
  void clear_news() const;

 private:
  mutable std::mutex mutex_;
  std::vector<Standing> standings_;
  std::vector<int> joins_;
  int most_joins_ = 0;
  std::optional<int> requested_end_;
  Descriptor news_;
};

}  // namespace isomer::oshrun

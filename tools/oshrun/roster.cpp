#include "roster.hpp"

#include <algorithm>

namespace isomer::oshrun {

void Roster::set_standing(int rank, Standing standing) {
  const std::lock_guard lock(mutex_);
  standings_.at(rank) = standing;
}

Standing Roster::standing(int rank) const {
  const std::lock_guard lock(mutex_);
  return standings_.at(rank);
}

int Roster::never_joined() const {
  const std::lock_guard lock(mutex_);
  return static_cast<int>(std::ranges::count(standings_, Standing::never_joined));
}

void Roster::note_exit(int rank) {
  const std::lock_guard lock(mutex_);
  has_exited_.at(rank) = true;
}

bool Roster::has_exited(int rank) const {
  const std::lock_guard lock(mutex_);
  return has_exited_.at(rank);
}

void Roster::set_meeting(bool is_meeting) {
  const std::lock_guard lock(mutex_);
  is_meeting_ = is_meeting;
}

bool Roster::is_meeting() const {
  const std::lock_guard lock(mutex_);
  return is_meeting_;
}

}  // namespace isomer::oshrun

#include "roster.hpp"

#include <sys/eventfd.h>

#include "util/error.hpp"

namespace isomer::oshrun {

Roster::Roster(int ranks)
    : standings_(ranks, Standing::never_joined),
      joins_(ranks),
      news_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  if (!news_) fail_system_call("make an event");
}

void Roster::set_standing(int rank, Standing standing) {
  const std::lock_guard lock(mutex_);
  standings_.at(rank) = standing;
  if (standing != Standing::joined || ++joins_.at(rank) <= most_joins_) return;
  ++most_joins_;
  eventfd_write(news(), 1);
}

Standing Roster::standing(int rank) const {
  const std::lock_guard lock(mutex_);
  return standings_.at(rank);
}

int Roster::joins_of(int rank) const {
  const std::lock_guard lock(mutex_);
  return joins_.at(rank);
}

int Roster::most_joins() const {
  const std::lock_guard lock(mutex_);
  return most_joins_;
}

void Roster::request_end(int status) {
  const std::lock_guard lock(mutex_);
  if (!requested_end_) requested_end_ = status;
  eventfd_write(news(), 1);
}

std::optional<int> Roster::requested_end() const {
  const std::lock_guard lock(mutex_);
  return requested_end_;
}

void Roster::clear_news() const {
  eventfd_t count = 0;
  eventfd_read(news(), &count);
}

}  // namespace isomer::oshrun

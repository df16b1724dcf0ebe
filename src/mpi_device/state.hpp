// What the device's fast paths share. All of it is guarded by the progress lock.
#pragma once

#include "matching/posted_queue.hpp"
#include "matching/unexpected_queue.hpp"
#include "mpi_device/peer.hpp"
#include "util/immortal.hpp"

namespace isomer::device {

struct State {
  matching::PostedQueue posted;
  matching::UnexpectedQueue unexpected;
  unsigned receives_without_poll = 0;
  Peers peers;
};

[[gnu::visibility("hidden")]] extern Immortal<State> state;

}  // namespace isomer::device

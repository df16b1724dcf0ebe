// Wakes a thread that sleeps in `poll`.
#pragma once

#include <sys/eventfd.h>

#include "platform/descriptor.hpp"
#include "util/error.hpp"
#include "util/standard_streams.hpp"

namespace isomer {

class Event {
 public:
  Event() {
    occupy_closed_streams();
    counter_ = Descriptor(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
    if (!counter_) fail_system_call("make an event");
  }

  /// Readable from `signal` until `clear`.
  int descriptor() const noexcept { return counter_.get(); }

  void signal() const noexcept { eventfd_write(counter_.get(), 1); }

  /// Comes before the look at what has changed, or a signal between the two would be lost.
  void clear() const noexcept {
    eventfd_t count = 0;
    eventfd_read(counter_.get(), &count);
  }

 private:
  Descriptor counter_;
};

}  // namespace isomer

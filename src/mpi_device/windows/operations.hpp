// Puts, gets and accumulates of any layout on any target. The caller has checked that the sizes
// agree and that an epoch is open. Origin buffers may be reused on return; results are there after
// the next flush.
#pragma once

#include "mpi_device/windows/window.hpp"

namespace isomer::device {

void put(Window& window, const layout::Buffer& origin, const TargetBuffer& target,
         rma::Next next = rma::Next::anything);

/// These two return whether a result is still on its way.
bool get(Window& window, const layout::Buffer& into, const TargetBuffer& target, rma::Next next);

/// `previous` is null if the old values are not wanted. Elements are updated atomically.
bool accumulate(Window& window, const Update& update, const layout::Reduction& reduction,
                const layout::Buffer& operands, const layout::Buffer* previous,
                const TargetBuffer& target);

/// These are for contiguous bytes that fit one message, at a place from `Window::try_place`.
[[gnu::always_inline]] inline void put_unmapped(Window& window, ConstBytes data, int member,
                                                symmetric::Place place) {
  window.contexts().of_this_thread().put({window.process_of(member), place}, data);
}
void get_unmapped(Window& window, Bytes into, int member, symmetric::Place place);
void update_by_message(Window& window, const Update& update, ConstBytes operands, Bytes previous,
                       int member, symmetric::Place place);

/// A put, and a notification that follows it without waiting. Short data is immediate: it travels
/// inside.
void put_and_notify(Window& window, const layout::Buffer& origin, const TargetBuffer& target,
                    int tag);

}  // namespace isomer::device

// OpenSHMEM's collectives in terms of the shared ones, for teams and active sets alike.
#pragma once

#include <cstddef>

#include "checks/enabled.hpp"
#include "collectives/blocking.hpp"
#include "rma/symmetric.hpp"
#include "shmem/context.hpp"

namespace isomer::shmem {

/// A call's two buffers. Each PE gives `count` elements of `element` bytes, in all or to each PE.
struct Arrays {
  void* dest;
  const void* source;
  std::size_t count;
  std::size_t element;
};

[[gnu::always_inline]] inline void quiet_and_meet(collectives::Group& group) {
  // With nothing under way, the barrier itself makes our stores visible.
  if (default_context.has_outstanding()) rma::quiet(default_context);
  collectives::barrier(group);
}

/// For checks: announces a call whose only arguments are its group. Calls of a `kind` match.
void announce_meeting(collectives::Group& group, const char* kind);

[[gnu::always_inline]] inline void barrier_among(collectives::Group& group) {
  if (checks::enabled) [[unlikely]] {
    announce_meeting(group, "barrier");
  }
  quiet_and_meet(group);
}

[[gnu::always_inline]] inline void sync_among(collectives::Group& group) {
  if (checks::enabled) [[unlikely]] {
    announce_meeting(group, "sync");
  }
  collectives::barrier(group);
}

/// A team's broadcast fills the root's `dest` too, and an active set's does not.
enum class RootDest { filled, untouched };

void broadcast(collectives::Group& group, const Arrays& arrays, int root, RootDest root_dest);

/// In `collect` each PE has its own count.
void collect(collectives::Group& group, const Arrays& arrays);
void fcollect(collectives::Group& group, const Arrays& arrays);

/// The strides count elements.
void alltoall(collectives::Group& group, const Arrays& arrays);
void alltoalls(collectives::Group& group, const Arrays& arrays, std::ptrdiff_t dest_stride,
               std::ptrdiff_t source_stride);

void reduce(collectives::Group& group, const Arrays& arrays, const layout::Reduction& reduction);
void scan(collectives::Group& group, const Arrays& arrays, const layout::Reduction& sum,
          collectives::Scan kind);

}  // namespace isomer::shmem

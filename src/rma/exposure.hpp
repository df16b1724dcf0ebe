// Memory beyond the symmetric regions that peers reach by messages or RDMA, such as MPI's windows.
// Everything here is called under the progress lock.
#pragma once

#include <cstddef>
#include <cstdint>

#include "symmetric_heap/address.hpp"
#include "symmetric_heap/range_allocator.hpp"
#include "transport/active_message.hpp"

namespace isomer::rma {

class ExposedRegion {
 public:
  /// Null unless the whole range is exposed.
  virtual std::byte* resolve(std::uint64_t offset, std::size_t size) noexcept = 0;

  /// The contiguous memory around `offset` that a card may be given; or nothing.
  virtual OffsetRange registrable_around(std::uint64_t /*offset*/) const noexcept { return {}; }

  /// An access from `origin` has missed, and has changed nothing.
  virtual void on_refused(ProcessId origin) = 0;

 protected:
  ~ExposedRegion() = default;
};

/// Returns the region by which peers name the memory in a `Place`.
std::uint16_t expose(ExposedRegion& exposure);
void withdraw(std::uint16_t region) noexcept;

/// Null if nothing is exposed as `region`.
ExposedRegion* exposed_region(std::size_t region) noexcept;

/// The range that `origin` has named, symmetric or exposed. Null if an exposure has refused it, and
/// a failure if it is nobody's.
std::byte* reach_for(ProcessId origin, symmetric::Place place, std::size_t size,
                     symmetric::Access access);

/// A request that was sent with `Context::ask` gets exactly one of these from its handler.
void reply(transport::Address origin, ConstBytes data);
void refuse_to_reply(transport::Address origin);

}  // namespace isomer::rma

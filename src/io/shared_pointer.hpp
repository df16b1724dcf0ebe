// A file's shared pointer: a word in its first member's arena, which that member exposes as a
// window exposes its memory. Ranks on its node change it by an atomic instruction, and others by a
// request.
#pragma once

#include <optional>

#include "rma/context.hpp"
#include "rma/exposure.hpp"
#include "symmetric_heap/arena.hpp"

namespace isomer::io {

/// It goes only when no member uses it any more.
class SharedPointer final : rma::ExposedRegion {
 public:
  /// The first member tells this to the others.
  struct Home {
    std::size_t offset = 0;
    std::uint16_t region = 0;
  };

  /// By the first member.
  explicit SharedPointer(std::uint64_t first_value);

  SharedPointer(ProcessId owner, Home home) noexcept : owner_(owner), home_(home) {}
  ~SharedPointer();
  SharedPointer(const SharedPointer&) = delete;
  SharedPointer& operator=(const SharedPointer&) = delete;

  Home home() const noexcept { return home_; }

  /// These return the value from before. Any thread may call them.
  std::uint64_t advance(std::uint64_t size) { return apply(rma::AtomicOp::add, size); }
  std::uint64_t set(std::uint64_t value) { return apply(rma::AtomicOp::swap, value); }

 private:
  std::uint64_t apply(rma::AtomicOp op, std::uint64_t operand);
  std::byte* resolve(std::uint64_t offset, std::size_t size) noexcept override;
  void on_refused(ProcessId origin) override;

  rma::Context context_;
  ProcessId owner_;
  arena::Block word_;  // only at the owner
  Home home_;
};

}  // namespace isomer::io

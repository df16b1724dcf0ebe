// Tells whether a buffer has been changed.
#pragma once

#include <cstdint>

#include "layout/buffer.hpp"

namespace isomer::layout {

class Checksum {
 public:
  /// The buffer's layout must outlive this. Its memory need not.
  explicit Checksum(const Buffer& buffer);

  const Buffer& buffer() const noexcept { return buffer_; }

  /// What has become of the buffer since: "changed", "unmapped", or null for nothing.
  const char* damage() const;

 private:
  Buffer buffer_;
  std::uint64_t sum_;
};

}  // namespace isomer::layout

// Memory that other ranks on the node can map. It has no name in any file system, so nothing is
// left behind however the job ends.
#pragma once

#include <cstddef>
#include <utility>

#include "platform/descriptor.hpp"
#include "platform/mappings.hpp"
#include "util/bytes.hpp"

namespace isomer {

/// Owns a range of this process's address space.
class Mapping {
 public:
  Mapping() = default;
  explicit Mapping(Bytes bytes) noexcept : bytes_(bytes) {}
  Mapping(Mapping&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
  Mapping& operator=(Mapping&& other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~Mapping();

  std::byte* start() const noexcept { return bytes_.data(); }
  std::size_t size() const noexcept { return bytes_.size(); }

  /// Leaves the memory mapped for good.
  void abandon() noexcept { bytes_ = {}; }

 private:
  Bytes bytes_;
};

/// Starts out as zeros, and a page costs memory only once it is touched.
class Segment {
 public:
  /// `size` is a whole number of pages.
  Segment(const char* name, std::size_t size);

  /// One that another rank has made.
  explicit Segment(Descriptor descriptor);

  std::size_t size() const noexcept { return size_; }
  int descriptor() const noexcept { return descriptor_.get(); }

  /// Mappings outlive the segment, and are left out of core dumps. `alignment` is a power of two.
  Mapping map(std::size_t alignment = 1) const;
  Mapping map_part(std::size_t offset, std::size_t size) const;

  /// These copy without a mapping, and say whether they could. `read` skips the holes.
  bool write(std::size_t offset, Bytes from) const noexcept;
  bool read(std::size_t offset, Bytes zeros) const noexcept;

  /// Turns whole pages back into zeros that cost nothing. False if the kernel will not. No card may
  /// have them pinned: it would go on using the old pages.
  bool discard(std::size_t offset, std::size_t size) const noexcept;

 private:
  Descriptor descriptor_;
  std::size_t size_;
};

/// The size for a sparse segment that every rank on the node makes and maps: the machine's memory,
/// or less, so that all of them take no more than one in `share` of the address space that is left.
std::size_t roomy_segment_size(std::size_t share);

}  // namespace isomer

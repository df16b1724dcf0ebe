// A lane from another node: a ring in the receiver's memory, to which its one sender writes each
// packet by RDMA, as a frame.
//
// The receiver clears what it has taken, and gives credit by an active message at each half of the
// ring. A write wakes nobody. So a sender that has waited for a packet to be taken rings, by an
// active message too, and the receiver answers with credit.
//
// All of it is called under the progress lock.
#pragma once

#include <memory>

#include "mpi_device/frame.hpp"
#include "symmetric_heap/arena.hpp"
#include "transport/rdma.hpp"

namespace isomer::device {

class RdmaLaneWriter {
 public:
  RdmaLaneWriter(ProcessId receiver, const transport::MemoryKey& ring);

  /// False if there is no room. `payload` is at most `eager_limit` long.
  bool try_write(const Packet& packet, const layout::Buffer& payload);

  void add_credit(std::uint64_t bytes_taken) noexcept;

  /// If the sender `is_blocked`, or may be waiting for a packet to be taken.
  void ring_if_slow(bool is_blocked);

 private:
  ProcessId receiver_;
  transport::Rdma& rdma_;
  std::shared_ptr<transport::RemoteMemory> ring_;
  std::uint64_t sent_ = 0;  // in bytes, as are the next two
  std::uint64_t taken_ = 0;
  std::uint64_t urgent_until_ = 0;
  bool awaits_answer_ = false;
};

class RdmaLaneReader {
 public:
  /// Null if the arena is full, or the ring cannot be registered.
  static std::unique_ptr<RdmaLaneReader> try_make();

  transport::MemoryKey key() const noexcept;

  /// For a new sender. The last one's packets have all been taken.
  void restart() noexcept { taken_ = credited_ = 0; }

  /// Where the next frame's mark lands.
  const std::atomic<std::uint8_t>* signal() const noexcept {
    return reinterpret_cast<const std::atomic<std::uint8_t>*>(next_frame());
  }
  std::uint64_t bytes_taken() const noexcept { return taken_; }

  /// Nothing until the next frame's header has landed.
  std::optional<frame::Header> peek() const noexcept {
    return frame::try_decode_header(next_frame());
  }

  /// Lets the next packet arrive, if all of it has landed.
  bool try_take(ProcessId sender);

  void give_credit(ProcessId sender);

 private:
  struct Ring {
    arena::Block block;
    std::shared_ptr<transport::Registration> registration;
  };

  explicit RdmaLaneReader(Ring& ring) noexcept : ring_(ring) {}
  std::byte* next_frame() const noexcept;

  Ring& ring_;
  std::uint64_t taken_ = 0;
  std::uint64_t credited_ = 0;
};

}  // namespace isomer::device

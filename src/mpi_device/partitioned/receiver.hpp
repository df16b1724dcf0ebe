// The receiving side of messages.hpp.
#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "mpi_device/operation.hpp"
#include "mpi_device/partitioned/messages.hpp"
#include "rma/exposure.hpp"

namespace isomer::device::partitioned {

/// A *round* lasts from a start to its completion.
class Receiver final : rma::ExposedRegion {
 public:
  // These three take the progress lock, and only between rounds.

  /// `pattern` has no wildcard, and its source stands for `sender`.
  Receiver(ProcessId sender, const Key& pattern, const layout::Buffer& into, int partitions);
  ~Receiver();

  /// Gives what completes the round, and then tells of the message as any receive does.
  const Receive& start();

  Receiver(const Receiver&) = delete;
  Receiver& operator=(const Receiver&) = delete;

  /// After a start. It takes no lock, and does not poll.
  bool has_arrived(int partition) const noexcept {
    // Acquire: its bytes were written before they were counted.
    return missing_[static_cast<std::size_t>(partition)].load(std::memory_order_acquire) == 0;
  }

  // These are called under the progress lock.

  static void on_notice(ProcessId sender, const Notice& notice, ConstBytes payload);
  static void forget_all() noexcept;

 private:
  class PulledRun;

  std::byte* resolve(std::uint64_t offset, std::size_t size) noexcept override;
  OffsetRange registrable_around(std::uint64_t offset) const noexcept override;
  void on_refused(ProcessId origin) override;

  void try_expose();
  void stop_exposing() noexcept;
  bool expects(const Notice& notice, ConstBytes payload) const noexcept;
  void count_in(const Notice& notice);

  ProcessId sender_;
  Key pattern_;
  layout::Buffer into_;
  std::size_t partition_size_;

  // Written under the progress lock.
  std::uint64_t number_ = 0;
  std::uint16_t region_ = 0;
  std::optional<Receive> round_;
  bool is_under_way_ = false;
  std::uint64_t partitions_ended_ = 0;  // of the sender's

  /// Bytes, by partition. An empty one lacks a byte until the round ends.
  std::vector<std::atomic<std::size_t>> missing_;
};

}  // namespace isomer::device::partitioned

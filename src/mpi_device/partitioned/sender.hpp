// The sending side of messages.hpp.
#pragma once

#include <array>
#include <atomic>
#include <optional>
#include <span>

#include "mpi_device/operation.hpp"
#include "mpi_device/partitioned/messages.hpp"
#include "mpi_device/partitioned/partition_set.hpp"
#include "rma/context_set.hpp"

namespace isomer::device::partitioned {

/// A *round* lasts from a start to its completion.
class Sender {
 public:
  // These three take the progress lock, and only between rounds.

  Sender(const Outgoing& message, int partitions);
  ~Sender();

  /// Gives what completes the round.
  const Operation& start();

  Sender(const Sender&) = delete;
  Sender& operator=(const Sender&) = delete;

  /// During a round, by any number of threads. Each sends by its own endpoint, and waits for no
  /// other's lock. If a partition has been marked before, this gives that, and changes nothing.
  std::optional<int> mark_ready(std::span<const Range> ranges);

  // These are called under the progress lock.

  static void on_invitation(ProcessId receiver, const Invitation& invitation);
  static void on_clearance(ProcessId receiver, std::uint64_t number);
  static void forget_all() noexcept;

 private:
  class OfferedRun;

  void use_clearance();
  Notice notice_of(Kind kind, Range run) const noexcept;
  void put(Range run);
  void carry(rma::Context& context, const Notice& whole) const;
  void send_from_handler(Range run);
  void count_off(std::int64_t steps) noexcept;

  Outgoing message_;
  int partitions_;
  std::size_t partition_size_;

  // Written under the progress lock.
  Invitation invitation_;  // its number is 0 until it is paired
  std::optional<Send> round_;
  bool awaits_clearance_ = false;

  /// The clearance sets this and then takes from `unsent_`. A thread adds to that, and then reads
  /// this. All four are sequentially consistent, so one of the two sends each partition.
  std::atomic<bool> is_cleared_{false};

  PartitionSet marked_;
  PartitionSet unsent_;

  /// Two for each partition: its leaving, and the return of the call that marked it. Another thread
  /// may send it meanwhile, and must not end the round under that call.
  alignas(false_sharing_range) std::atomic<std::int64_t> steps_left_{0};

  /// Every put has released its source on return and none has a reply, so the contexts need no
  /// completing. They are this send's own since they keep keys, which end with the receive.
  std::array<rma::WindowKeys::Slot, 3> keys_{};
  rma::ContextSet contexts_{true, {keys_, false}};
};

}  // namespace isomer::device::partitioned

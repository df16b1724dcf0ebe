// The messages of a schedule's current round, as operations of the device.
#pragma once

#include <optional>

#include "collectives/schedule.hpp"
#include "mpi_device/operation.hpp"

namespace isomer::collectives {

/// What a schedule's messages are matched by, besides their senders' process ids.
struct Envelope {
  /// `sender` is the receiver's id for it.
  device::Key from(ProcessId sender) const noexcept { return {context, sender, tag}; }

  matching::ContextId context;
  int tag;
};

class Transfers {
 public:
  /// Without a callback, their owner is going to wait for them.
  explicit Transfers(Envelope envelope, Callback* on_each = nullptr) noexcept
      : envelope_(envelope), on_each_(on_each) {}
  Transfers(const Transfers&) = delete;
  Transfers& operator=(const Transfers&) = delete;
  ~Transfers() = default;

  const Envelope& envelope() const noexcept { return envelope_; }
  bool empty() const noexcept { return newest_ == nullptr; }

  // These three are called under the progress lock.

  /// False if it is complete already, and then the callback is not called for it.
  bool send(const Step& step);
  void receive(const Step& step);

  /// All are complete.
  void end_round() noexcept;

  void wait() const;

  /// A message of the wrong size is only noted, so that no peer is left waiting. The schedule fails
  /// at its end.
  void check_size(ProcessId sender, std::size_t sent, std::size_t room, Fit fit) noexcept {
    if (!misfit_ && (sent > room || (sent < room && fit == Fit::exact)))
      misfit_ = {sender, sent, room, fit};
  }
  void raise_misfit() const {
    if (misfit_) fail_misfit(*misfit_);
  }
  void forget_misfit() noexcept { misfit_.reset(); }

  struct Misfit {
    ProcessId sender;
    std::size_t sent;
    std::size_t expected;
    Fit fit;
  };
  [[noreturn, gnu::cold]] static void fail_misfit(const Misfit& misfit);

  struct Transfer;

 private:
  Transfer& add_transfer();

  Envelope envelope_;
  Callback* on_each_;
  Transfer* newest_ = nullptr;
  std::optional<Misfit> misfit_;
};

/// Counts one collective, if counting is on.
void count_collective(const Envelope& envelope, std::size_t contribution);

}  // namespace isomer::collectives

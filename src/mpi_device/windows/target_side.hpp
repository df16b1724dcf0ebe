// One rank's part of a window as its peers meet it: memory, control words and a queue of
// notifications, and the handler for what they cannot do by loads and stores.
#pragma once

#include <optional>

#include "mpi_device/windows/attachments.hpp"
#include "mpi_device/windows/update.hpp"
#include "notify/queue.hpp"
#include "rma/exposure.hpp"
#include "symmetric_heap/arena.hpp"

namespace isomer::device {

/// The contexts of a window's notifications.
enum class Notice : std::uint32_t { from_program, posted, completed, recalled };

/// A message for `HandlerId::window`. An update's runs follow it, if it has any, and then its
/// operands.
struct WindowRequest {
  enum class Kind : std::uint8_t { update, fetching_update, find_attachment };

  symmetric::Place place;
  std::uint64_t size;
  Update update;
  Kind kind;
  std::uint32_t run_count;
};

/// Its calls take the progress lock, unless they say otherwise.
class TargetSide final : public rma::ExposedRegion {
 public:
  /// With no memory it is dynamic: its places are addresses, valid while they are attached.
  TargetSide(std::optional<Bytes> memory, bool updates_in_hardware);
  ~TargetSide();
  TargetSide(const TargetSide&) = delete;
  TargetSide& operator=(const TargetSide&) = delete;

  /// Fills in all but where the memory is shared, and the unit.
  TargetInfo describe() const noexcept;

  /// The table is complete, so a refusal can be reported to its origin.
  void meet(const TargetTable& targets, const WindowMembers& members);

  void attach(Bytes memory);
  void detach(const void* start);

  Control& control() const noexcept { return *words_.control; }

  /// Under the progress lock.
  notify::NotificationQueue& notifications() noexcept { return *notifications_; }
  const Attachments& attachments() const noexcept { return attachments_; }

 private:
  struct ControlWords final : rma::ExposedRegion {
    std::byte* resolve(std::uint64_t offset, std::size_t size) noexcept override;
    void on_refused(ProcessId origin) override;

    Control* control = nullptr;
  };

  std::byte* resolve(std::uint64_t offset, std::size_t size) noexcept override;
  OffsetRange registrable_around(std::uint64_t offset) const noexcept override;
  void on_refused(ProcessId origin) override;

  static void handle(transport::Address origin, ConstBytes message);
  bool try_update(const WindowRequest& request, ConstBytes rest, std::byte* previous);

  std::optional<Bytes> memory_;
  Attachments attachments_;
  bool updates_in_hardware_;
  arena::Block control_block_;
  ControlWords words_;
  std::uint16_t region_ = 0;
  std::uint16_t control_region_ = 0;
  std::optional<notify::NotificationQueue> notifications_;
  const TargetTable* targets_ = nullptr;
  const WindowMembers* members_ = nullptr;
};

}  // namespace isomer::device

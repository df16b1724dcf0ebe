// An exclusive lock on another node that a rank keeps between its epochs, so that taking it again
// costs no round trip. The member's `keeper` word names this rank, and whoever finds the lock taken
// empties that word and recalls the lock.
#pragma once

#include "mpi_device/windows/window.hpp"

namespace isomer::device {

/// A window keeps at most one. Its calls take the progress lock, which guards all of it.
class KeptLock final : Callback {
 public:
  explicit KeptLock(Window& window) noexcept : window_(window) {}
  ~KeptLock();
  KeptLock(const KeptLock&) = delete;
  KeptLock& operator=(const KeptLock&) = delete;

  /// Whether this rank had kept the member's lock, and so holds it now.
  bool try_resume(int member);

  /// At the end of an epoch: whether the lock is kept. If not, the caller lets it go.
  bool try_keep(int member);

  /// Lets go of a lock that is kept. The window's context completes that, and any recall's release.
  void give_up();

  /// For a rank that has read `keeper` from a member's word. Waits until it has been heard.
  void recall_from(std::uint64_t keeper);

 private:
  enum class State { none, kept, in_use, recalled };

  void on_complete() override;
  void listen();
  bool keep_unless_recalled() noexcept;

  Window& window_;
  State state_ = State::none;
  int member_ = -1;         // whose lock was last kept
  int streak_member_ = -1;  // whose lock was last taken, `streak_` times in a row
  unsigned streak_ = 0;
  unsigned streak_to_keep_ = 2;  // doubles with each recall, since one costs others a round trip
  notify::Expectation recall_;
};

}  // namespace isomer::device

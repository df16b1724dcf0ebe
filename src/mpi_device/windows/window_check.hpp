// Under `oshrun --check`: finds writes to the same bytes of a window that nothing orders.
//
// An origin keeps the bytes that it has written at each target since it last completed its
// operations there, and compares each new write with those. A call that closes an active epoch
// sends them to their targets, which compare those of different origins.
//
// A matched notification excuses the writes that came before it, and only the target knows whether
// it has been matched. So an origin that writes such bytes again leaves the verdict to the target.
//
// Origins that share a lock are not compared. One may have seen the other's data by polling, which
// orders the two without any call.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>

#include "job/processes.hpp"
#include "transport/active_message.hpp"
#include "util/range_map.hpp"

namespace isomer::device {

class Window;
struct Location;
struct TargetBuffer;

/// Any thread may call these, and holds no lock. A finding ends the job.
class WindowCheck {
 public:
  enum class Write : std::uint8_t { put, accumulate, fetching_accumulate };

  /// Once the window has its own side, and before any other member can know of it.
  explicit WindowCheck(Window& window);
  ~WindowCheck();
  WindowCheck(const WindowCheck&) = delete;
  WindowCheck& operator=(const WindowCheck&) = delete;

  void begin_access(bool is_passive) noexcept { is_passive_ = is_passive; }

  /// Each comes just before its operation.
  void add_write(Write write, const TargetBuffer& target, const Location& at);
  void add_notification(int member, int tag);

  /// This rank's operations are complete at that member, or at all.
  void forget_writes(int member);
  void forget_all_writes();

  /// A fence calls the first before it completes its operations, and the second after its barrier.
  void enter_fence() { send_writes(++fences_); }
  void leave_fence() { judge_epoch(fences_); }

  /// Before the notifications that close an access epoch, and after those that close an exposure.
  void close_access() { send_writes(exposure); }
  void close_exposure() { judge_epoch(exposure); }

  /// Of the notifications that have come, for this window or for all that are left.
  void warn_of_unmatched();
  static void warn_of_all_unmatched();

 private:
  /// Stands for the current exposure epoch: no origin can close the next before this one has ended.
  /// A fence's epoch has the number of that fence, since an origin may be one fence ahead.
  static constexpr std::uint64_t exposure = 0;

  /// Sums up a run of notifications. Runs with the same tags have equal sums.
  struct Notifications {
    void add(int tag) noexcept;
    bool operator==(const Notifications&) const = default;

    std::uint64_t count = 0;
    std::uint64_t tags = 0;
  };

  struct OwnWrite {
    bool operator==(const OwnWrite&) const = default;

    Write write;
    Notifications earlier;  // that its target had been sent
  };

  struct Incomplete {
    RangeMap<OwnWrite> writes;
    Notifications sent;
  };

  struct PeersWrite {
    bool operator==(const PeersWrite&) const = default;

    Write write;
    ProcessId origin;
  };

  struct Epoch {
    RangeMap<PeersWrite> writes;
    std::string finding;  // the first
  };

  struct Header;
  struct Rewrite;
  struct WrittenRange;

  static void handle(transport::Address sender, ConstBytes message);
  void send_writes(std::uint64_t epoch);
  void take_writes(ProcessId origin, Epoch& epoch, ConstBytes ranges) const;
  void judge_epoch(std::uint64_t epoch);
  void judge_rewrite(ProcessId origin, ConstBytes message) const;
  std::string describe_bytes(std::uint64_t begin, std::uint64_t end, int member) const;

  Window& window_;
  std::uint16_t region_;
  bool has_guests_;  // which may run without checks, and so are sent nothing
  std::atomic<bool> is_passive_{false};
  std::uint64_t fences_ = 0;
  std::mutex mutex_;                       // guards `incomplete_`; nobody polls while holding it
  std::map<int, Incomplete> incomplete_;   // by member
  std::map<std::uint64_t, Epoch> epochs_;  // as a target; guarded by the progress lock
};

}  // namespace isomer::device

// A schedule is one member's share of a collective: rounds of sends, receives, copies, combinations
// and steps in shared memory. Steps are taken in order, and a round ends when its transfers are
// complete. All its messages have one tag, so those between two members match in order.
//
// Algorithms only add steps. What then happens depends on the kind of schedule:
//
//     BlockingSchedule   takes each step as it is added, so it keeps none
//     StoredSchedule     keeps them, for an `Execution` or for the tests' simulator
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <forward_list>
#include <memory>
#include <vector>

#include "job/processes.hpp"
#include "layout/reduction.hpp"
#include "layout/views.hpp"
#include "platform/cpu.hpp"

namespace isomer::collectives {

using layout::Buffer;

/// Whether a message may be shorter than its buffer.
enum class Fit : std::uint8_t { exact, at_most };

/// What a member signals: that it has reached a round, in a call on `size` bytes. Both wrap around.
struct Stamp {
  std::uint32_t size;
  std::uint32_t round;
};

/// One cache line in shared memory, with one writer. Short data travels in the same line.
struct alignas(false_sharing_range) Flag {
  /// Release: the data, and all that the writer stored before, is seen with the round.
  [[gnu::always_inline]] void set(Stamp stamp) noexcept {
    size = stamp.size;
    round.store(stamp.round, std::memory_order_release);
  }

  /// Acquire: pairs with `set`. Members are never far apart.
  [[gnu::always_inline]] bool has_reached(std::uint32_t wanted) const noexcept {
    return static_cast<std::int32_t>(round.load(std::memory_order_acquire) - wanted) >= 0;
  }

  std::array<std::byte, 56> data;
  std::uint32_t size;
  std::atomic<std::uint32_t> round;
};

struct Step {
  enum class Kind : std::uint8_t { send, receive, copy, combine, signal, await, end_round };

  Kind kind;
  Fit fit = Fit::exact;  // of a receive; or of an await, which if exact checks the stamp's size
  ProcessId peer = 0;
  Buffer from{};
  Buffer to{};
  const std::byte* right = nullptr;  // of a combination, whose left is `from`
  Flag* flag = nullptr;
  Stamp stamp{};
};

class Schedule {
 public:
  Schedule(const Schedule&) = delete;
  Schedule& operator=(const Schedule&) = delete;

  void send(ProcessId peer, const Buffer& data) {
    add({.kind = Step::Kind::send, .peer = peer, .from = data});
  }
  void receive(ProcessId peer, const Buffer& into, Fit fit = Fit::exact) {
    add({.kind = Step::Kind::receive, .fit = fit, .peer = peer, .to = into});
  }

  /// It copies as much as the shorter of the two holds.
  void copy(const Buffer& to, const Buffer& from) {
    if (to.size == 0 || from.size == 0 || (to.origin == from.origin && to.layout == from.layout))
      return;
    add({.kind = Step::Kind::copy, .from = from, .to = to});
  }

  /// The buffers are contiguous, and `out` is apart from the others or the same as one of them.
  void combine(const Buffer& left, const Buffer& right, const Buffer& out) {
    if (out.size != 0)
      add({.kind = Step::Kind::combine, .from = left, .to = out, .right = right.origin});
  }

  void signal(Flag& flag, Stamp stamp) {
    add({.kind = Step::Kind::signal, .flag = &flag, .stamp = stamp});
  }
  void await(ProcessId peer, Flag& flag, Stamp stamp, Fit fit) {
    add({.kind = Step::Kind::await, .fit = fit, .peer = peer, .flag = &flag, .stamp = stamp});
  }

  void end_round() { add({.kind = Step::Kind::end_round}); }

  // The buffers that these give last as long as the schedule.

  Buffer temporary(std::size_t size);
  Buffer slice(const Buffer& whole, std::size_t position, std::size_t size) {
    return whole.is_contiguous() ? Buffer{whole.origin + position, size}
                                 : slice_of_layout(whole, position, size);
  }
  Buffer keep(layout::Joined joined);
  Buffer strided(std::byte* first, std::size_t block, std::ptrdiff_t stride, std::size_t size);

  /// For a loop whose turns each end their last round: those made since `mark` serve again.
  std::size_t mark_temporaries() const noexcept { return temporaries_in_use_; }
  void reuse_temporaries(std::size_t mark) noexcept { temporaries_in_use_ = mark; }

  /// For the combinations. Its state outlives the schedule.
  layout::Reduction reduction;

  /// For statistics: the bytes that this member gives to the collective.
  std::size_t contribution = 0;

 protected:
  Schedule() = default;
  ~Schedule() = default;

  virtual void add(const Step& step) = 0;

 private:
  struct Temporary {
    std::unique_ptr<std::byte[]> bytes;  // NOLINT(modernize-avoid-c-arrays): left uninitialized
    std::size_t size;
  };

  Buffer slice_of_layout(const Buffer& whole, std::size_t position, std::size_t size);

  std::vector<Temporary> temporaries_;
  std::size_t temporaries_in_use_ = 0;
  std::forward_list<layout::Joined> joined_;
  std::forward_list<layout::Strided> strided_;
};

class StoredSchedule final : public Schedule {
 public:
  StoredSchedule() { steps_.reserve(usual_steps); }

  const std::vector<Step>& steps() const noexcept { return steps_; }

 private:
  static constexpr std::size_t usual_steps = 8;

  void add(const Step& step) override { steps_.push_back(step); }

  std::vector<Step> steps_;
};

/// Takes a copy or a combination.
[[gnu::always_inline]] inline void take_local_step(const Step& step,
                                                   const layout::Reduction& reduction) {
  if (step.kind == Step::Kind::copy) return layout::copy(step.to, step.from);
  reduction(step.from.origin, step.right, step.to.origin, step.to.size / reduction.element_size);
}

}  // namespace isomer::collectives

// Taking a collective's steps as they come, and waiting where they must.
#pragma once

#include "collectives/transfers.hpp"
#include "matching/context_facts.hpp"
#include "platform/copy.hpp"
#include "progress/neighbours.hpp"
#include "progress/wait.hpp"

namespace isomer::collectives {

/// The steps in shared memory alone. On one node, a barrier and a short broadcast or reduction need
/// no more. A signal does not wake its watchers, so as not to delay the await that follows: a wait
/// that lasts does that, and otherwise the caller must at the end.
struct StepsInSharedMemory {
  [[gnu::always_inline]] static void copy(const Buffer& to, const Buffer& from) noexcept {
    copy_bytes(to.origin, from.origin, to.size);
  }
  [[gnu::always_inline]] void combine(const Buffer& left, const Buffer& right,
                                      const Buffer& out) const {
    (*reduction)(left.origin, right.origin, out.origin, count);
  }
  [[gnu::always_inline]] static void signal(Flag& flag, Stamp stamp) noexcept { flag.set(stamp); }

  [[gnu::always_inline]] void await(ProcessId peer, const Flag& flag, Stamp stamp, Fit fit) const {
    wait_until<Watch::first>(
        [&flag, round = stamp.round] { return flag.has_reached(round); },
        [peer, context = context](Awaited& awaited) {
          awaited = {"a collective on " + facts_of_context(context).name, {peer}};
        });
    if (flag.size != stamp.size && fit == Fit::exact) [[unlikely]] {
      fail_mismatch(peer, flag.size, stamp.size);
    }
  }

  [[noreturn, gnu::cold]] static void fail_mismatch(ProcessId peer, std::uint32_t theirs,
                                                    std::uint32_t own);

  matching::ContextId context;
  const layout::Reduction* reduction = nullptr;
  std::size_t count = 0;  // of the elements in every combination
};

/// Its owner holds no lock.
class BlockingSchedule final : public Schedule {
 public:
  explicit BlockingSchedule(Envelope envelope) noexcept : transfers_(envelope) {}

  /// If an error cuts a round short, this waits for that round, whose buffers are in use.
  ~BlockingSchedule() {
    if (!transfers_.empty()) wait_for_transfers();
  }

  /// After the last step. Fails if a message had the wrong size.
  void finish();

  const Envelope& envelope() const noexcept { return transfers_.envelope(); }

 private:
  void add(const Step& step) override;
  void post_held_receive();
  void finish_round();
  void wait_for_transfers() noexcept;

  Transfers transfers_;

  /// A round's last receive, if it is short. It is not posted, so it can watch its sender's lane.
  std::optional<Step> held_receive_;
};

}  // namespace isomer::collectives

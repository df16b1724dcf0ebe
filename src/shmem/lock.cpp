#include "shmem/lock.hpp"

#include <bit>
#include <cstdint>

#include "job/job.hpp"
#include "progress/wait.hpp"
#include "rma/requests.hpp"
#include "rma/symmetric.hpp"
#include "shmem/context.hpp"
#include "shmem/library.hpp"
#include "shmem/wait.hpp"
#include "util/error.hpp"

namespace isomer::shmem {
namespace {

/// Mellor-Crummey and Scott's queue lock, in the two halves of the program's long. A PE appears in
/// it as its ticket, which is its rank plus one. A lock that nobody wants is all zeros again.
class QueueLock {
 public:
  explicit QueueLock(long* lock) : tail_(reinterpret_cast<Word*>(lock)), link_(tail_ + 1) {
    static_assert(sizeof(long) == 2 * sizeof(Word));
    require_initialized();
    ticket_ = static_cast<Word>(job::rank()) + 1;
    // Only an address's offset in its page is the same on all PEs. It spreads an array of locks.
    constexpr std::size_t page = 4 * kibibyte;
    home_ =
        static_cast<int>(address_of(lock) % page * static_cast<std::size_t>(job::size()) / page);
  }

  void acquire() {
    const Word previous = at_tail<rma::AtomicOp::swap>(ticket_);
    if (previous == 0) return grant_to_self();
    if (previous > static_cast<Word>(job::size())) {
      fail("the lock at {} was not set to 0 before its first use", name());
    }
    if (previous == ticket_ || is_held()) fail("this PE already holds the lock at {}", name());
    tell(previous, ticket_);
    await([&] { return is_held(); });
  }

  bool try_acquire() {
    if (at_tail<rma::AtomicOp::compare_swap>(ticket_, 0) != 0) return false;
    grant_to_self();
    return true;
  }

  void release() {
    if (!is_held()) fail("this PE does not hold the lock at {}", name());
    if (successor() == 0) {
      if (at_tail<rma::AtomicOp::compare_swap>(0, ticket_) == ticket_) return leave_queue();
      await([&] { return successor() != 0; });
    }
    const Word next = successor();
    leave_queue();
    tell(next, granted);
    // On an oversubscribed node the successor may need this core. Giving it up here, outside the
    // queue, lets the queue drain; otherwise every handover would wait for a context switch.
    if (is_oversubscribed()) poll_once();
  }

 private:
  using Word = std::uint32_t;

  static constexpr Word granted = Word{1} << 31U;

  template <rma::AtomicOp Op>
  Word at_tail(Word value, Word expected = 0) {
    return rma::fetch_atomic<Op>(default_context, tail_, home_, value, expected);
  }

  /// Looks for a moment even on an oversubscribed node: a PE that yields inside the queue holds up
  /// all who come after it.
  template <class Done>
  void await(Done done) const {
    if (watch(done, looks_for_an_answer)) return;
    wait_until(done, [this](Awaited& awaited) {
      awaited.what = "the lock at " + symmetric::name_of(tail_, awaited.has_lasted);
    });
  }

  /// Both neighbours in the queue write to a link, in either order, so each adds its own bits.
  /// The whole queue waits for them, so a message leaves at once. The neighbour cannot go on until
  /// it has arrived, so one to another node needs no confirmation.
  void tell(Word ticket, Word bits) {
    const int rank = static_cast<int>(ticket - 1);
    if (const ProcessId process = processes::of_rank(rank); !processes::is_local(process)) {
      const auto place = symmetric::locate(link_, sizeof(Word), rank, symmetric::Access::write);
      const ProgressGuard guard;
      return rma::post_untracked_atomic(process, place,
                                        {bits, 0, rma::AtomicOp::add, sizeof(Word)});
    }
    rma::post_atomic<rma::AtomicOp::add>(default_context, link_, rank, bits);
    if (default_context.has_outstanding()) rma::quiet(default_context);
  }

  /// No ticket reaches the link's top byte, so a plain store there cannot undo a successor's add.
  void grant_to_self() {
    constexpr std::size_t top = std::endian::native == std::endian::little ? sizeof(Word) - 1 : 0;
    __atomic_store_n(reinterpret_cast<std::uint8_t*>(link_) + top, granted >> 24U,
                     __ATOMIC_RELAXED);
  }

  bool is_held() const { return (observe(link_) & granted) != 0; }
  Word successor() const { return observe(link_) & ~granted; }

  /// Relaxed: nobody writes to the link again until our next swap of the tail, which releases.
  void leave_queue() { __atomic_store_n(link_, 0, __ATOMIC_RELAXED); }

  std::string name() const { return symmetric::name_of(tail_); }

  Word* tail_;  // on the home PE: the last ticket in the queue
  Word* link_;  // on each PE in the queue: its successor's ticket, and `granted`
  Word ticket_;
  int home_;
};

}  // namespace

void set_lock(long* lock) { QueueLock(lock).acquire(); }

bool try_lock(long* lock) {
  if (QueueLock(lock).try_acquire()) return true;
  poll_once();
  return false;
}

void clear_lock(long* lock) {
  require_symmetric(lock, sizeof *lock);
  rma::quiet(default_context);
  QueueLock(lock).release();
}

}  // namespace isomer::shmem

#include "directory/state.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <utility>

#include "checks/enabled.hpp"
#include "directory/refusal.hpp"
#include "mpi/communicators/communicator.hpp"
#include "mpi/requests/request.hpp"
#include "mpi_device/receive.hpp"

namespace isomer::directory::detail {
namespace {

/// Numbers are never used again, even by another directory, so a stale range finds nothing.
std::atomic<std::int64_t> last_allocation_number{0};

constexpr std::int64_t nobody = -1;

}  // namespace

State::State(MPI_Comm comm, std::size_t cache_size) : cache(cache_size) {
  if (!mpi_is_running()) refuse("MPI is not running");
  if (comm == MPI_COMM_NULL) refuse("the communicator is MPI_COMM_NULL");
  int is_inter = 0;
  MPI_Comm_test_inter(comm, &is_inter);
  if (is_inter != 0) refuse("the communicator is an intercommunicator");
  MPI_Query_thread(&thread_level_);

  MPI_Comm_dup(comm, &comm_);
  MPI_Comm_set_errhandler(comm_, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_set_name(comm_, "directory");
  MPI_Comm_rank(comm_, &rank_);
  MPI_Comm_size(comm_, &ranks_);
  const collectives::Group& group = mpi::communicator_of(comm_).group();
  context_ = group.name().context;
  checks_holds_ = checks::enabled && !group.has_guests();  // another job may run without checks
  if (checks_holds_) start_hold_checks();
  MPI_Win_create_dynamic(MPI_INFO_NULL, comm_, &window_);
  MPI_Win_lock_all(MPI_MODE_NOCHECK, window_);
}

void State::require_open() const {
  if (!mpi_is_running()) refuse("MPI has been finalized");
  if (window_ == MPI_WIN_NULL) refuse("the directory has been destroyed");
  require_thread();
}

void State::require_thread() const {
  int is_main = 1;
  if (thread_level_ < MPI_THREAD_SERIALIZED && mpi_is_running()) MPI_Is_thread_main(&is_main);
  if (is_main == 0) refuse("this thread needs MPI_THREAD_SERIALIZED or MPI_THREAD_MULTIPLE");
}

const std::shared_ptr<Memory>& State::memory_of(const Range& range) const {
  require_open();
  const auto found = allocations_.find(range.allocation);
  if (found == allocations_.end()) {
    refuse("allocation {} has been freed, or is not this directory's", range.allocation);
  }
  const std::size_t size = found->second->placement().size();
  if (range.offset > size || range.size > size - range.offset) {
    refuse("the {} bytes at offset {} are not within the {} of allocation {}", range.size,
           static_cast<std::int64_t>(range.offset), size, range.allocation);
  }
  return found->second;
}

std::unique_ptr<HoldCheck> State::check_hold(const char* call, std::uint64_t allocation, Span span,
                                             const std::vector<Stretch>& stretches,
                                             bool is_mutable) const {
  if (!checks_holds_) return nullptr;
  const mpi::Communicator& comm = mpi::communicator_of(comm_);
  std::vector<int> homes;
  homes.reserve(stretches.size());
  for (const Stretch& stretch : stretches) homes.push_back(comm.process_of(stretch.home));
  return std::make_unique<HoldCheck>(
      call, HoldCheck::Claim{context_, allocation, span, is_mutable ? 1U : 0U}, std::move(homes));
}

bool State::test(Requests& requests) {
  int is_done = 0;
  MPI_Testall(static_cast<int>(requests.size()), requests.data(), &is_done, MPI_STATUSES_IGNORE);
  if (is_done != 0) requests.clear();
  return is_done != 0;
}

/// It is the runtime's own wait, since a loop of tests never counts as blocked in a report of
/// hangs.
void State::wait(Lock& lock, Requests& requests, For what) const {
  // At this level only the mutex keeps two threads from polling at once.
  const bool keeps_lock = thread_level_ == MPI_THREAD_SERIALIZED;
  const auto may_go_on = [&] {
    return (keeps_lock && mutex_.is_wanted()) ||
           std::ranges::all_of(requests, [](MPI_Request request) {
             return mpi::Request::of(request).operation().is_complete();
           });
  };
  // A peer that has begun one of our collectives stays in it, so to wait for its message is to wait
  // for its program. That is not so of non-blocking collectives in general.
  const auto describe = [&](Awaited& awaited) {
    if (what == For::collective) device::describe_posted(context_, awaited);
  };
  while (!test(requests)) {
    if (!keeps_lock) lock.unlock();
    wait_until(may_go_on, describe);
    if (keeps_lock) {
      lock.unlock();
      if (mutex_.is_wanted()) std::this_thread::yield();
    }
    lock.lock();
  }
}

template <std::size_t Count>
std::array<std::int64_t, Count> State::greatest(Lock& lock,
                                                std::array<std::int64_t, Count> own) const {
  Requests reduction(1);
  MPI_Iallreduce(MPI_IN_PLACE, own.data(), Count, MPI_INT64_T, MPI_MAX, comm_, reduction.data());
  wait(lock, reduction, For::collective);
  return own;
}

Ballot::Values State::begin_step(Lock& lock, Step step, const Ballot::Values& own) {
  settle_skipped_steps(lock);
  Ballot ballot(step, rank_, own);
  if (!is_out_of_step()) {
    ballot.words = greatest(lock, ballot.words);
    disagreement_ = ballot.disagreement();
  }
  if (is_out_of_step()) {
    refuse("{}, so the directory takes no more collective calls, and its memory stays allocated",
           disagreement_);
  }
  return ballot.values();
}

void State::skip_step() {
  require_open();
  kept_until_finalize_ = shared_from_this();
  skipped_.push_back({Ballot(Step::skip, rank_, {}), Requests(1)});
  auto& words = skipped_.back().ballot.words;
  MPI_Iallreduce(MPI_IN_PLACE, words.data(), static_cast<int>(words.size()), MPI_INT64_T, MPI_MAX,
                 comm_, skipped_.back().reduction.data());
}

/// Those after a disagreement are left under way: the other ranks never join them.
void State::settle_skipped_steps(Lock& lock) {
  for (; !skipped_.empty() && !is_out_of_step(); skipped_.pop_front()) {
    wait(lock, skipped_.front().reduction, For::collective);
    disagreement_ = skipped_.front().ballot.disagreement();
  }
}

/// MPI_Finalize drops the messages that no receive awaits, and so would strand the other ranks in a
/// step that we have skipped. They in turn may be finalizing, and must answer our skip with a step.
void State::take_last_step() {
  Lock lock = this->lock();
  has_taken_last_step_ = true;
  settle_skipped_steps(lock);
  if (!is_out_of_step()) greatest(lock, Ballot(Step::finalize, rank_, {}).words);
  kept_until_finalize_.reset();
}

/// MPI_Finalize deletes MPI_COMM_SELF's attributes first.
void State::watch_for_finalize() {
  const auto on_deletion = [](MPI_Comm /*self*/, int /*key*/, void* value, void* /*extra*/) {
    const std::unique_ptr<std::weak_ptr<State>> watched(static_cast<std::weak_ptr<State>*>(value));
    if (const auto state = watched->lock(); state && state->has_window()) state->take_last_step();
    return static_cast<int>(MPI_SUCCESS);
  };
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_deletion, &finalize_key_, nullptr);
  MPI_Comm_set_attr(MPI_COMM_SELF, finalize_key_, new std::weak_ptr<State>(weak_from_this()));
}

Range State::allocate(Lock& lock, std::size_t size, const Kind& kind) {
  require_open();
  const std::int64_t number = begin_step(lock, Step::allocate, {++last_allocation_number})[0];
  for (std::int64_t last = last_allocation_number;
       last < number && !last_allocation_number.compare_exchange_weak(last, number);) {
  }

  std::shared_ptr<Memory> memory;
  std::exception_ptr failure;
  try {
    lock.unlock();  // the kind's rule is the program's code
    Placement placement(kind, size, ranks_);
    lock.lock();
    memory = std::make_shared<Memory>(window_, rank_, number, std::move(placement));
  } catch (...) {
    failure = std::current_exception();
    if (!lock) lock.lock();
  }
  const auto print = static_cast<std::int64_t>(memory ? memory->placement().fingerprint() : 0);
  const auto [failed, highest, not_lowest] =
      greatest<3>(lock, {failure ? rank_ : nobody, print, ~print});
  if (failure) std::rethrow_exception(failure);
  if (failed != nobody) refuse("rank {} could not allocate its part of {} bytes", failed, size);
  if (highest != ~not_lowest) {
    refuse("the size or the kind differs between ranks; this one asks for {} bytes in pieces of {}",
           size, memory->placement().piece_size());
  }

  const Memory::Part own = memory->own_part();
  std::vector<Memory::Part> parts(static_cast<std::size_t>(ranks_));
  Requests gathering(1);
  MPI_Iallgather(&own, 2, MPI_AINT, parts.data(), 2, MPI_AINT, comm_, gathering.data());
  wait(lock, gathering, For::collective);
  memory->set_parts(std::move(parts));
  allocations_[memory->number()] = memory;
  return {memory->number(), 0, size};
}

void State::free(Lock& lock, std::uint64_t allocation, bool even_if_held) {
  const bool is_held = memory_of({allocation, 0, 0}).use_count() > 1;
  const auto number = static_cast<std::int64_t>(allocation);
  const auto [holder, highest, not_lowest] =
      begin_step(lock, Step::free, {is_held && !even_if_held ? rank_ : nobody, number, ~number});
  if (highest != ~not_lowest) {
    refuse("one rank frees allocation {} while another frees {}", ~not_lowest, highest);
  }
  if (holder != nobody)
    refuse("rank {} has yet to release a part of allocation {}", holder, number);

  // From here on this rank starts no transfer, and once all have met, none is under way.
  const std::shared_ptr<Memory> memory = allocations_.extract(allocation).mapped();
  memory->retire();
  MPI_Win_flush_all(window_);
  greatest<1>(lock, {0});
  cache.forget(allocation);
  memory->detach();
}

void State::close(Lock& lock) {
  require_open();
  for (const auto& [number, memory] : allocations_) memory->retire();
  MPI_Win_unlock_all(window_);
  begin_step(lock, Step::close, {});
  for (const auto& [number, memory] : std::exchange(allocations_, {})) {
    cache.forget(number);
    memory->detach();
  }
  MPI_Win_free(&window_);
  MPI_Comm_free(&comm_);
  if (!has_taken_last_step_) MPI_Comm_delete_attr(MPI_COMM_SELF, finalize_key_);
  MPI_Comm_free_keyval(&finalize_key_);
  kept_until_finalize_.reset();
}

}  // namespace isomer::directory::detail

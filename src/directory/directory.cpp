// The public classes: they take the lock, forward, and name the call and the rank in an error.
#include <algorithm>
#include <cstdio>
#include <exception>
#include <isomer/directory.hpp>

#include "directory/hold.hpp"
#include "directory/refusal.hpp"

namespace isomer::directory {
namespace {

using detail::refuse;
using detail::State;

template <class Body>
auto as_call(const char* call, Body body) try {
  return body();
} catch (const detail::Refusal& refusal) {
  int rank = 0;
  if (!detail::mpi_is_running())
    throw Error(fmt::format("directory::{}: {}", call, refusal.what()));
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  throw Error(fmt::format("rank {}: directory::{}: {}", rank, call, refusal.what()));
}

template <class Body>
auto as_call(const char* call, State& state, Body body) {
  State::Lock lock = state.lock();
  return as_call(call, [&] { return body(lock); });
}

/// For destructors, which cannot throw.
template <class Body>
void printing_errors(Body body) noexcept try {
  body();
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "isomer: %s\n", error.what()));
}

/// A destructor's collective step. An exception may be this rank's alone, and then the others might
/// never join it.
template <class Take>
void take_or_skip_step(State& state, Take take) {
  if (!state.is_open() || state.is_out_of_step()) return;
  std::uncaught_exceptions() == 0 ? take() : state.skip_step();
}

/// For what other ranks, or transfers under way, may go on using.
void keep_for_good(std::shared_ptr<void> object) {
  static std::mutex mutex;
  static auto* const kept = new std::vector<std::shared_ptr<void>>;
  const std::lock_guard guard(mutex);
  kept->push_back(std::move(object));
}

}  // namespace

Allocation& Allocation::operator=(Allocation&& other) noexcept {
  Allocation taken(std::move(other));
  std::swap(state_, taken.state_);
  std::swap(range_, taken.range_);
  return *this;
}

Allocation::~Allocation() {
  if (!state_) return;
  printing_errors([&] {
    as_call("~Allocation", *state_, [&](State::Lock& lock) {
      take_or_skip_step(*state_, [&] { state_->free(lock, range_.allocation, true); });
    });
  });
}

void Allocation::free() {
  if (!state_) as_call("free", [&] { refuse("allocation {} has been freed", range_.allocation); });
  as_call("free", *state_,
          [&](State::Lock& lock) { state_->free(lock, range_.allocation, false); });
  state_.reset();
}

std::vector<Range> Allocation::ranges_at(int rank) const {
  if (!state_) {
    as_call("ranges_at", [&] { refuse("allocation {} has been freed", range_.allocation); });
  }
  return as_call("ranges_at", *state_, [&](State::Lock& /*lock*/) {
    const detail::Memory& memory = *state_->memory_of(range_);
    std::vector<Range> ranges;
    for (const detail::Stretch& stretch : memory.placement().stretches(0, range_.size)) {
      const detail::Span span = memory.overlap(stretch, {0, range_.size});
      if (stretch.home == rank) ranges.push_back({range_.allocation, span.begin, span.size()});
    }
    return ranges;
  });
}

UntypedAccess::UntypedAccess() noexcept = default;
UntypedAccess::UntypedAccess(UntypedAccess&& other) noexcept = default;

UntypedAccess& UntypedAccess::operator=(UntypedAccess&& other) noexcept {
  UntypedAccess taken(std::move(other));
  std::swap(hold_, taken.hold_);
  return *this;
}

UntypedAccess::~UntypedAccess() {
  printing_errors([&] { release(); });
  if (hold_) printing_errors([&] { keep_for_good(std::move(hold_)); });
}

void UntypedAccess::release() {
  if (!hold_) return;
  as_call("release", [&] { hold_->state()->require_thread(); });
  const std::unique_ptr<detail::Hold> hold = std::move(hold_);
  as_call("release", *hold->state(), [&](State::Lock& lock) { hold->release(lock); });
}

bool UntypedAccess::is_ready() {
  if (!hold_) as_call("is_ready", [] { refuse("the access has been released"); });
  return hold_->is_ready() || as_call("is_ready", *hold_->state(),
                                      [&](State::Lock& /*lock*/) { return hold_->advance(); });
}

void* UntypedAccess::bytes() {
  if (!hold_) as_call("data", [] { refuse("the access has been released"); });
  if (!hold_->is_ready()) {
    as_call("data", *hold_->state(), [&](State::Lock& lock) { hold_->wait(lock); });
  }
  return hold_->data();
}

std::size_t UntypedAccess::byte_count() const noexcept { return hold_ ? hold_->size() : 0; }

Directory::Directory(MPI_Comm comm, std::size_t cache_size)
    : state_(as_call("Directory", [&] { return std::make_shared<State>(comm, cache_size); })) {
  state_->watch_for_finalize();
}

Directory::~Directory() {
  printing_errors([&] {
    as_call("~Directory", *state_,
            [&](State::Lock& lock) { take_or_skip_step(*state_, [&] { state_->close(lock); }); });
  });
  printing_errors([&] {
    const State::Lock lock = state_->lock();
    if (state_->has_window()) keep_for_good(state_);
  });
}

Allocation Directory::allocate(std::size_t size, const Kind& kind) {
  Allocation made;
  made.range_ = as_call("allocate", *state_,
                        [&](State::Lock& lock) { return state_->allocate(lock, size, kind); });
  made.state_ = state_;
  return made;
}

void Directory::hold(UntypedAccess& access, const char* call, Range range, bool is_mutable,
                     std::size_t element_size, std::size_t alignment) {
  access.hold_ = as_call(call, *state_, [&](State::Lock& /*lock*/) {
    const std::shared_ptr<detail::Memory>& memory = state_->memory_of(range);
    const std::size_t piece_size = memory->placement().piece_size();
    if (range.size % element_size != 0) {
      refuse("{} bytes are not whole elements of {}", range.size, element_size);
    }
    if (range.offset % alignment != 0 || piece_size % alignment != 0) {
      refuse("offset {}, in pieces of {}, is misaligned for elements that need {}", range.offset,
             piece_size, alignment);
    }
    return std::make_unique<detail::Hold>(
        state_, memory, detail::Span{range.offset, range.offset + range.size}, is_mutable);
  });
  // On a node the versions have come already, and the data can follow.
  as_call(call, *state_, [&](State::Lock& /*lock*/) {
    access.hold_->check(call);
    access.hold_->advance();
  });
}

int Directory::home_of(Range range) const {
  return as_call("home_of", *state_, [&](State::Lock& /*lock*/) {
    range.size = std::max<std::uint64_t>(range.size, 1);
    const detail::Placement& placement = state_->memory_of(range)->placement();
    return placement.stretches(range.offset, range.offset + 1).front().home;
  });
}

Statistics Directory::statistics() const {
  const State::Lock lock = state_->lock();
  Statistics counts = state_->statistics;
  counts.evictions = state_->cache.evictions();
  counts.cached_bytes = state_->cache.size();
  return counts;
}

}  // namespace isomer::directory

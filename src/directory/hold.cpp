#include "directory/hold.hpp"

#include <utility>

#include "directory/refusal.hpp"

namespace isomer::directory::detail {

Hold::Hold(std::shared_ptr<State> state, std::shared_ptr<Memory> memory, Span span, bool is_mutable)
    : state_(std::move(state)),
      memory_(std::move(memory)),
      span_(span),
      is_mutable_(is_mutable),
      stretches_(memory_->placement().stretches(span.begin, span.end)) {
  if (stretches_.empty()) return;
  if (stretches_.size() == 1) data_ = memory_->at_home(stretches_.front(), span.begin);
  if (data_ != nullptr) {
    memory_->sync();
    return;
  }
  versions_.resize(stretches_.back().end() - stretches_.front().first);
  copy_ = state_->cache.take(*memory_, span, is_mutable);
  Copy& copy = **copy_;
  const bool is_new = copy.has_no_version() && copy.span.size() == span.size() &&
                      !state_->cache.has_other_users(*copy_);
  copy.is_private = is_mutable || is_new;
  stage_ = is_new ? Stage::fetching : Stage::reading_versions;
  for (const Stretch& stretch : stretches_) {
    memory_->read_versions(stretch, &version_read(stretch.first), requests_);
    if (!is_new) continue;
    // Nobody writes what we have acquired, so exactly those bytes need not wait for their versions.
    const Span part = memory_->overlap(stretch, span);
    memory_->fetch(stretch, part, copy.at(part.begin), requests_);
    state_->statistics.fetched_bytes += part.size();
  }
}

void Hold::check(const char* call) {
  if (!stretches_.empty())
    check_ = state_->check_hold(call, memory_->number(), span_, stretches_, is_mutable_);
}

void Hold::require_memory() const {
  state_->require_open();
  if (memory_->is_retired()) refuse("allocation {} has been freed", memory_->number());
}

bool Hold::advance() {
  if (is_ready()) return true;
  require_memory();
  if (stage_ == Stage::reading_versions) {
    if (!State::test(requests_)) return false;
    if (!copy_is_current()) fetch_stale_pieces();
    stage_ = Stage::fetching;
  }
  if (!State::test(requests_)) return false;
  Copy& copy = **copy_;
  // A copy that is not private was current, and may have been refreshed by another reader since.
  for (std::size_t piece = stretches_.front().first;
       copy.is_private && piece < stretches_.back().end(); ++piece) {
    copy.version_of(piece) = version_read(piece);
  }
  copy.is_private = is_mutable_;
  data_ = copy.at(span_.begin);
  stage_ = Stage::ready;
  return true;
}

void Hold::wait(State::Lock& lock) {
  while (!advance()) state_->wait(lock, requests_);
}

bool Hold::copy_is_current() {
  for (std::size_t piece = stretches_.front().first; piece < stretches_.back().end(); ++piece) {
    if ((*copy_)->version_of(piece) != version_read(piece)) return false;
  }
  return true;
}

void Hold::fetch_stale_pieces() {
  if (state_->cache.has_other_users(*copy_))
    copy_ = state_->cache.exchange(*copy_, *memory_, span_);
  Copy& copy = **copy_;
  copy.is_private = true;
  for (const Stretch& stretch : stretches_) {
    for (std::size_t piece = stretch.first; piece < stretch.end(); ++piece) {
      Stretch stale{piece, 0, stretch.home, stretch.slot + (piece - stretch.first)};
      for (; piece < stretch.end() && copy.version_of(piece) != version_read(piece); ++piece) {
        copy.version_of(piece) = Copy::no_version;
        ++stale.count;
      }
      if (stale.count == 0) continue;
      // A version speaks for all that the copy has of its piece.
      const Span part = memory_->overlap(stale, copy.span);
      memory_->fetch(stale, part, copy.at(part.begin), requests_);
      state_->statistics.fetched_bytes += part.size();
    }
  }
}

void Hold::write_home(State::Lock& lock) {
  // Until the write has gone through, the copy is no version's.
  std::vector<Version> before;
  for (std::size_t piece = stretches_.front().first; copy_ && piece < stretches_.back().end();
       ++piece) {
    before.push_back(std::exchange((*copy_)->version_of(piece), Copy::no_version));
  }
  require_memory();
  if (copy_) {
    for (const Stretch& stretch : stretches_) {
      const Span part = memory_->overlap(stretch, span_);
      memory_->store(stretch, part, (*copy_)->at(part.begin), requests_);
    }
    memory_->flush(stretches_);
    state_->statistics.written_bytes += span_.size();
  } else {
    memory_->sync();
  }

  const std::vector<Version> ones(stretches_.back().end() - stretches_.front().first, 1);
  versions_.resize(ones.size());
  for (const Stretch& stretch : stretches_) {
    memory_->raise_versions(stretch, ones.data(), &version_read(stretch.first), requests_);
  }
  memory_->flush(stretches_);
  state_->wait(lock, requests_);

  // The copy stays current, unless another rank has written elsewhere in a piece.
  for (std::size_t index = 0; index < before.size(); ++index) {
    if (before[index] != versions_[index]) continue;
    (*copy_)->version_of(stretches_.front().first + index) = before[index] + 1;
  }
}

void Hold::release(State::Lock& lock) {
  struct Leaving {
    ~Leaving() {
      if (hold.copy_) hold.state_->cache.give_back(*hold.copy_);
      hold.memory_.reset();
      if (hold.check_ && mpi_is_running()) hold.check_->release();
    }
    Hold& hold;
  } const leaving{*this};

  if (mpi_is_running()) state_->wait(lock, requests_);
  // The program has had no pointer to a range that is not ready, so it has written nothing.
  if (is_mutable_ && is_ready() && !stretches_.empty()) write_home(lock);
}

}  // namespace isomer::directory::detail

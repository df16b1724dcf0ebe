// One acquired range, from its request to its release. This is the coherence protocol.
//
// A writer stores its bytes at their homes, and only then raises their pieces' versions. A reader
// reads the versions, and only then fetches the pieces of which its copy has another version. So a
// copy is never older than the version that it is marked with.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "directory/state.hpp"

namespace isomer::directory::detail {

/// Calls are made under the state's lock.
class Hold {
 public:
  Hold(std::shared_ptr<State> state, std::shared_ptr<Memory> memory, Span span, bool is_mutable);

  const std::shared_ptr<State>& state() const noexcept { return state_; }
  std::size_t size() const noexcept { return span_.size(); }

  /// These two need no lock, since only the hold's own thread changes them.
  bool is_ready() const noexcept { return stage_ == Stage::ready; }
  std::byte* data() const noexcept { return data_; }

  /// If checks are enabled: ends the job if another hold conflicts with this one.
  void check(const char* call);

  /// Takes the steps that need no waiting. Says whether it is ready.
  bool advance();
  void wait(State::Lock& lock);

  /// Comes last, and gives the copy back even if it refuses.
  void release(State::Lock& lock);

 private:
  enum class Stage { reading_versions, fetching, ready };

  Version& version_read(std::size_t piece) { return versions_[piece - stretches_.front().first]; }
  void require_memory() const;
  bool copy_is_current();
  void fetch_stale_pieces();
  void write_home(State::Lock& lock);

  std::shared_ptr<State> state_;
  std::shared_ptr<Memory> memory_;
  Span span_;
  bool is_mutable_;
  std::vector<Stretch> stretches_;
  std::optional<Cache::Entry> copy_;  // none for data at home
  std::vector<Version> versions_;     // one for each piece
  Requests requests_;
  std::unique_ptr<HoldCheck> check_;
  Stage stage_ = Stage::ready;
  std::byte* data_ = nullptr;
};

}  // namespace isomer::directory::detail

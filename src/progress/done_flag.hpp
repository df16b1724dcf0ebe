// How the owner of an operation learns that it is complete.
#pragma once

#include <atomic>

namespace isomer {

class DoneFlag {
 public:
  // Acquire and release: whoever sees it set sees the operation's effects, and may destroy it.
  bool is_complete() const noexcept { return complete_.load(std::memory_order_acquire); }
  void complete() noexcept { complete_.store(true, std::memory_order_release); }

 private:
  std::atomic<bool> complete_{false};
};

}  // namespace isomer

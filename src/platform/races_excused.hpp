// Keeps the runtime from failing a program that is built with -fsanitize=thread.
#pragma once

// Null unless the program brings the sanitizer's runtime.
extern "C" {
// NOLINTBEGIN(readability-identifier-naming): the sanitizer's names
[[gnu::weak]] void AnnotateIgnoreWritesBegin(const char* file, int line);
[[gnu::weak]] void AnnotateIgnoreWritesEnd(const char* file, int line);
// NOLINTEND(readability-identifier-naming)
}

namespace isomer {

/// ThreadSanitizer sees our calls to memcpy and free, but not the atomics that order them. So a
/// thread holds one of these while it may move another's data, and its reads and writes then go
/// unwatched. Without the sanitizer it does nothing.
class RacesExcused {
 public:
  RacesExcused() noexcept {
    if (is_needed()) AnnotateIgnoreWritesBegin("", 0);
  }
  ~RacesExcused() {
    if (is_needed()) AnnotateIgnoreWritesEnd("", 0);
  }
  RacesExcused(const RacesExcused&) = delete;
  RacesExcused& operator=(const RacesExcused&) = delete;

 private:
  static bool is_needed() noexcept {
#ifdef __SANITIZE_THREAD__
    return false;  // it sees the atomics too
#else
    return __builtin_expect(AnnotateIgnoreWritesBegin != nullptr, 0);
#endif
  }
};

}  // namespace isomer

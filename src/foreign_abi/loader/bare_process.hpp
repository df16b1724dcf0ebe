// The little that the auditor needs of the system. An auditor that used the C library would load a
// second copy of it into every process, and Valgrind then reports errors in correct programs.
#pragma once

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <string_view>

namespace isomer::loader {

/// An error comes back as its negated number.
inline long system_call(long number, long a, const void* b, const void* c, long d) noexcept {
#if defined(__x86_64__)
  asm volatile("mov %5, %%r10; syscall"
               : "=a"(number)
               : "0"(number), "D"(a), "S"(b), "d"(c), "r"(d)
               : "rcx", "r10", "r11", "memory");
  return number;
#else
  asm volatile("mov x0, %0; mov x1, %2; mov x2, %3; mov x3, %4; mov x8, %1; svc 0; mov %0, x0"
               : "+r"(a)
               : "r"(number), "r"(b), "r"(c), "r"(d)
               : "x0", "x1", "x2", "x3", "x8", "memory");
  return a;
#endif
}

/// A path or a message, joined from its parts and cut if it is too long.
class Text {
 public:
  constexpr Text() = default;

  template <class... Parts>
  explicit Text(const Parts&... parts) noexcept {
    (append(parts), ...);
  }

  const char* c_str() const noexcept { return characters_.data(); }
  std::string_view view() const noexcept { return {c_str(), size_}; }

 private:
  void append(std::string_view part) noexcept {
    for (const char character : part) {
      if (size_ + 1 < characters_.size()) characters_[size_++] = character;
    }
  }

  std::array<char, PATH_MAX> characters_{};
  std::size_t size_ = 0;
};

constexpr std::string_view file_of(std::string_view path) noexcept {
  path.remove_prefix(path.rfind('/') + 1);
  return path;
}

/// With its last slash.
constexpr std::string_view folder_of(std::string_view path) noexcept {
  path.remove_suffix(file_of(path).size());
  return path;
}

inline bool exists(const Text& path) noexcept {
  return system_call(SYS_faccessat, AT_FDCWD, path.c_str(), nullptr, 0) == 0;
}

/// Follows `path` until it is no symbolic link. False if it leads nowhere.
inline bool follow_links(Text& path) noexcept {
  for (int links = 0; links < 40; ++links) {
    std::array<char, PATH_MAX> target{};
    const long size =
        system_call(SYS_readlinkat, AT_FDCWD, path.c_str(), target.data(), target.size() - 1);
    if (size < 0) return size == -EINVAL;
    path = Text(target[0] == '/' ? "" : folder_of(path.view()), target.data());
  }
  return false;
}

[[noreturn]] inline void exit_saying(const Text& message, int status) noexcept {
  system_call(SYS_write, STDERR_FILENO, message.c_str(),
              reinterpret_cast<const void*>(message.view().size()), 0);
  while (true) system_call(SYS_exit_group, status, nullptr, nullptr, 0);
}

/// Empty if `name`, which ends with "=", is not set.
inline std::string_view variable(const char* const* environment, std::string_view name) noexcept {
  for (; *environment != nullptr; ++environment) {
    if (std::string_view(*environment).starts_with(name)) return *environment + name.size();
  }
  return {};
}

}  // namespace isomer::loader

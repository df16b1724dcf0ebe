// With any auditor, the dynamic linker fixes the size of static thread-local storage before it has
// seen the program's libraries. One that needs much of it, as jemalloc and ThreadSanitizer do, then
// fails to load. So such a program is started again, before any of its code has run, with the
// tunable that reserves more.
#pragma once

#include <alloca.h>
#include <elf.h>

#include <algorithm>
#include <charconv>

#include "foreign_abi/loader/bare_process.hpp"

namespace isomer::loader {

class StaticTls {
 public:
  void begin(char** arguments, char** environment) noexcept {
    arguments_ = arguments;
    environment_ = environment;
  }

  /// From now on the program's code may have run.
  void end() noexcept { arguments_ = nullptr; }

  /// For each library that the program starts with. It may not return.
  void add(std::size_t size) noexcept {
    if (arguments_ == nullptr) return;
    needed_ += size;
    if (needed_ > spare + reserved() && can_start_again()) start_again(needed_ + spare);
  }

 private:
  /// What the linker reserves unasked is about 2 KiB, and libraries that come later need some.
  static constexpr std::size_t spare = 1024;
  static constexpr std::string_view tunables = "GLIBC_TUNABLES=";
  static constexpr std::string_view tunable = "glibc.rtld.optional_static_tls=";

  /// Its last value counts.
  std::size_t reserved() const noexcept {
    const std::string_view all = variable(environment_, tunables);
    std::size_t bytes = 0;
    if (const std::size_t at = all.rfind(tunable); at != all.npos)
      std::from_chars(all.data() + at + tunable.size(), all.data() + all.size(), bytes);
    return bytes;
  }

  /// Not if the linker was run as a command, which has dropped its own arguments, nor under
  /// Valgrind, which would let go of the program.
  bool can_start_again() const noexcept {
    const auto* entry = reinterpret_cast<const Elf64_auxv_t*>(environment_ + variable_count() + 1);
    while (entry->a_type != AT_BASE && entry->a_type != AT_NULL) ++entry;
    return entry->a_un.a_val != 0 &&
           variable(environment_, "LD_PRELOAD=").find("vgpreload") == std::string_view::npos;
  }

  std::size_t variable_count() const noexcept {
    std::size_t count = 0;
    while (environment_[count] != nullptr) ++count;
    return count;
  }

  /// If that fails, the linker says what is wrong.
  void start_again(std::size_t bytes) const noexcept {
    std::array<char, 24> digits{};
    std::to_chars(digits.begin(), digits.end(), bytes);
    const std::string_view others = variable(environment_, tunables);
    const Text setting(tunables, others, others.empty() ? "" : ":", tunable, digits.data());

    const std::size_t count = variable_count();
    auto** const first = static_cast<const char**>(alloca((count + 2) * sizeof(char*)));
    const char** last =
        std::remove_copy_if(environment_, environment_ + count, first,
                            [](std::string_view each) { return each.starts_with(tunables); });
    *last++ = setting.c_str();
    *last = nullptr;
    if (Text program("/proc/self/exe"); follow_links(program))
      system_call(SYS_execve, reinterpret_cast<long>(program.c_str()), arguments_, first, 0);
  }

  char** arguments_ = nullptr;
  char** environment_ = nullptr;
  std::size_t needed_ = 0;
};

}  // namespace isomer::loader

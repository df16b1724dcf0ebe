// For a job program that plays one of several scenarios.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <map>
#include <string_view>

/// Unless the condition holds, names it and ends the process at once.
#define REQUIRE(condition) \
  ((condition) ? void() : testing_support::fail_requirement(__FILE__, __LINE__, #condition))

namespace testing_support {

[[noreturn]] inline void fail_requirement(const char* file, int line, const char* condition) {
  static_cast<void>(std::fprintf(stderr, "%s:%d: it is not so that %s\n", file, line, condition));
  _exit(70);
}

using Scenarios = std::map<std::string_view, void (*)()>;

/// Plays those that the arguments name, in turn. Returns the exit status.
inline int play(const Scenarios& scenarios, int argc, char** argv) {
  for (int next = 1; next < argc; ++next) {
    REQUIRE(scenarios.contains(argv[next]));
    scenarios.at(argv[next])();
  }
  return argc > 1 ? 0 : 2;
}

}  // namespace testing_support

// A fuzz target: code that must survive any input. libFuzzer and the test suite both run it.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace fuzz {

/// An input for the fuzzer to start from, and a case of the test suite.
struct Seed {
  std::string name;
  std::string input;
  std::string refusal{};  // part of the error's text; empty if the input is good
};

struct Target {
  std::string_view name;
  void (*run)(std::string_view input);  // refuses by `isomer::Error`, and by nothing else
  std::vector<Seed> (*seeds)();
};

/// Those that this program is linked with.
inline std::vector<Target>& targets() {
  static std::vector<Target> all;
  return all;
}

struct Enrolment {
  explicit Enrolment(const Target& target) noexcept { targets().push_back(target); }
};

/// For what must hold of every input that was accepted.
inline void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

/// What a process would be given: no word holds a null.
inline std::vector<std::string> lines_as_words(std::string_view input) {
  std::vector<std::string> words;
  if (!input.empty()) words.emplace_back();
  for (const char letter : input) {
    letter == '\n' || letter == '\0' ? void(words.emplace_back()) : words.back().push_back(letter);
  }
  return words;
}

}  // namespace fuzz

// The errors of one-sided calls that have an MPI error class of their own.
#pragma once

#include "util/error.hpp"

namespace isomer::device {

class Misuse : public Error {
 public:
  enum class Kind { range, synchronization, attachment };

  Misuse(Kind kind, const std::string& text) : Error(text), kind_(kind) {}
  Kind kind() const noexcept { return kind_; }

 private:
  Kind kind_;
};

template <class... Args>
[[noreturn, gnu::cold, gnu::noinline]] void fail(Misuse::Kind kind,
                                                 fmt::format_string<Args...> text, Args... args) {
  throw Misuse(kind, fmt::vformat(text, fmt::make_format_args(args...)));
}

}  // namespace isomer::device

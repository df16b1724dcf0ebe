// Fortran's strings have a length and are padded with blanks. C's have a terminator.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>

namespace isomer::fortran {

/// Without trailing blanks.
inline std::string c_text(const char* first, std::size_t length) {
  const std::string_view padded(first, length);
  return std::string(padded.substr(0, padded.find_last_not_of(' ') + 1));
}

/// Without leading blanks either.
inline std::string c_string(const char* first, std::size_t length) {
  std::string text = c_text(first, length);
  return text.erase(0, text.find_first_not_of(' '));
}

/// As Fortran's assignment does, it cuts or pads.
inline void assign(char* first, std::size_t length, std::string_view text) noexcept {
  std::fill(first + text.copy(first, length), first + length, ' ');
}

/// Room for a C call's result, which is assigned as the call ends. `result_length` may be null.
template <std::size_t Capacity>
class NewString {
 public:
  NewString(char* first, std::size_t length, int* result_length) noexcept
      : first_(first), length_(length), result_length_(result_length) {}
  NewString(const NewString&) = delete;
  ~NewString() {
    const std::string_view text = text_.data();
    assign(first_, length_, text);
    if (result_length_ != nullptr && text.size() > length_)
      *result_length_ = static_cast<int>(length_);
  }

  operator char*() noexcept { return text_.data(); }  // NOLINT(google-explicit-constructor)

 private:
  char* first_;
  std::size_t length_;
  int* result_length_;
  std::array<char, Capacity> text_{};
};

}  // namespace isomer::fortran

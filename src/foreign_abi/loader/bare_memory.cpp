// What the compiler and std::string_view call, for the auditor, which has no C library.
#include <cstddef>

// The assembler's names, since a header may have declared these with other attributes.
#define ISOMER_BARE(Result, name, parameters) \
  Result bare_##name parameters asm(#name);   \
  [[gnu::used]] Result bare_##name parameters

namespace isomer::loader {

using Byte = unsigned char;

ISOMER_BARE(std::size_t, strlen, (const Byte* text)) {
  std::size_t length = 0;
  while (text[length] != 0) ++length;
  return length;
}

ISOMER_BARE(int, memcmp, (const Byte* left, const Byte* right, std::size_t size)) {
  for (std::size_t at = 0; at < size; ++at) {
    if (left[at] != right[at]) return left[at] - right[at];
  }
  return 0;
}

ISOMER_BARE(const Byte*, memchr, (const Byte* first, int wanted, std::size_t size)) {
  for (std::size_t at = 0; at < size; ++at) {
    if (first[at] == static_cast<Byte>(wanted)) return first + at;
  }
  return nullptr;
}

ISOMER_BARE(Byte*, memcpy, (Byte * to, const Byte* from, std::size_t size)) {
  for (std::size_t at = 0; at < size; ++at) to[at] = from[at];
  return to;
}

ISOMER_BARE(Byte*, memset, (Byte * to, int value, std::size_t size)) {
  for (std::size_t at = 0; at < size; ++at) to[at] = static_cast<Byte>(value);
  return to;
}

}  // namespace isomer::loader

// Where an instruction lies in its program's source. This needs libdw, so it is part of oshrun and
// of a module that a rank loads only to report a mistake.
#pragma once

#include <string>
#include <vector>

#include "diagnostics/code_address.hpp"

namespace isomer {

struct SourceFrame {
  std::string function;  // empty in a stripped file
  std::string source;    // a path, which is empty without debug information
  int line = 0;

  /// Such as "at heat.c:12", or nothing.
  std::string at_line() const;
};

/// At least one: the innermost function, and then those that it was inlined into.
const std::vector<SourceFrame>& frames_at(const CodeAddress& code);

/// Such as "at heat.c:12"; without debug information "in main" or "in heat"; or else nothing.
std::string place_of(const CodeAddress& code);

}  // namespace isomer

/// The entry of libisomer_lines.so, which gives `at_line` of the innermost frame.
extern "C" [[gnu::visibility("default")]] void isomer_find_line(const isomer::CodeAddress& code,
                                                                std::string& line);

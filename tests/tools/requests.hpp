// For tests of the launcher's parts, which start from a command line and launch nothing.
#pragma once

#include <string>

#include "command_line.hpp"
#include "options/lists.hpp"

namespace isomer::oshrun {

/// Spaces separate the words of `line`. Every file that it names holds `file`.
inline Request request_for(const std::string& line, const std::string& file = "") {
  Words words = split(line, " ");
  std::erase(words, "");
  return parse_command_line(words, [&](std::string_view, const std::string&) { return file; });
}

/// What `body` gives, or else the text of its error.
template <class Body>
std::string text_or_error(Body body) {
  try {
    return body();
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace isomer::oshrun

// What a wrapper adds to a compiler's command line.
#pragma once

#include "installation.hpp"
#include "request.hpp"
#include "words.hpp"

namespace isomer::wrapper {

inline void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

Words compile_flags(const Installation& installation);

/// The library folder, the run path and the libraries.
Words link_flags(const Installation& installation, Face face);

Words run_path_flags(const Installation& installation);

/// As they follow -l. The last is the other face's.
Words library_names(Face face);

/// The other face's library is linked only into a program that calls it.
Words library_flags(Face face);

/// One line for a shell, in the form that CMake can read too.
std::string quoted(const Words& words);

}  // namespace isomer::wrapper

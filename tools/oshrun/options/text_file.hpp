// Host files and files of options, as people save them.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "words.hpp"

namespace isomer::oshrun {

/// It may be a pipe. `kind` is such as "host file".
std::string read_text_file(std::string_view kind, const std::string& path);

/// Gives `take` the words of each line that has any. As in a shell, quotes keep spaces in a word,
/// a word that begins with `#` begins a comment, and a last `\` continues the line. A byte-order
/// mark and any kind of line end will do. Every error, `take`'s too, gets the file and the line.
void for_each_line(const std::string& path, std::string_view text,
                   const std::function<void(const Words&)>& take);

}  // namespace isomer::oshrun

// Saving a file so that nobody ever sees a part of it.
#pragma once

#include <string>
#include <string_view>

namespace isomer {

/// Replaces the file in one step, or fails and leaves it as it was.
void replace_file(const std::string& path, std::string_view text);

/// Fails now if `replace_file` could not begin, or if the file is protected. It changes nothing.
void require_replaceable(const std::string& path);

}  // namespace isomer

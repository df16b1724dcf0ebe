// Finding a program by its name.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "command_line.hpp"

namespace isomer::oshrun {

bool is_program(const std::filesystem::path& file);

/// Those of a list such as PATH's, made absolute.
std::vector<std::filesystem::path> folders_in(std::string_view list);

/// Those of the PATH in `environment`.
std::vector<std::filesystem::path> folders_in_path(const Words& environment);

/// The file that -path, or a PATH that is set for the ranks, gives for the program's name. Empty if
/// the launcher's own PATH is to decide.
std::string locate(const Program& program, const Words& environment);

}  // namespace isomer::oshrun

// A copy of the project as its users get it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "support/run_job.hpp"

namespace testing_support {

/// The first call installs into a scratch folder, then moves the copy to a path with spaces.
/// Throws if that fails.
std::filesystem::path installed_prefix();

inline bool has_fortran() { return exists(installed_prefix() / "lib/libmpifort_abi.so"); }

/// Runs one of that copy's wrappers, or else a compiler in PATH, on `source`. Returns the path of
/// the result, which is called `name` and lasts as long as the process. Throws if that fails.
std::string compiled(const std::string& compiler, const std::string& name, std::string_view source,
                     const Words& flags = {});

}  // namespace testing_support

// Which model is in use: the one that ISOMER_MODEL names, the user's, the site's or the built-in.
#pragma once

#include <string>

#include "model/parameters.hpp"

namespace isomer::model {

struct Choice {
  std::string file;  // empty for the built-in model
  Parameters parameters;
};

/// Empty for a user who has no home.
std::string users_file();

/// Warns of a damaged file, and then gives the built-in model. `libraries` is the folder of
/// libisomer, from which the site's file is found, so that an installation may be moved.
Choice choose(const std::string& libraries);

}  // namespace isomer::model

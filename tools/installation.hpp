// Where this copy of Isomer lies. It is found from the running tool, so a copy may be moved.
#pragma once

#include <string>

namespace isomer {

struct Installation {
  std::string programs;
  std::string headers;
  std::string libraries;
  std::string helpers;  // programs that only the tools run
};

Installation find_installation();

}  // namespace isomer

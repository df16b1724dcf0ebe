// Names an instruction in the same way in every process, and after its own has gone.
#pragma once

#include <cstdint>
#include <string>

namespace isomer {

struct CodeAddress {
  std::string file;          // of the executable or library; empty if it is unknown
  std::uint64_t offset = 0;  // as `nm` counts
};

}  // namespace isomer

// The module that a failing rank loads, so that no other has to load libdw.
#include <unistd.h>

#include "diagnostics/source_lines.hpp"

void isomer_place_of_own_call(std::uint64_t address, std::string& place) {
  place = isomer::place_of_call(getpid(), address);
}

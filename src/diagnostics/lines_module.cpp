// The module that a failing rank loads, so that no other has to load libdw.
#include "diagnostics/source_lines.hpp"

void isomer_find_line(const isomer::CodeAddress& code, std::string& line) {
  line = isomer::frames_at(code).front().at_line();
}

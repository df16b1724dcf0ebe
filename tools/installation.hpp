// Where this copy of Isomer lies. It is found from the running tool, so a copy may be moved.
#pragma once

#include <string>

namespace isomer {

struct Installation {
  std::string programs;
  std::string headers;
  std::string libraries;
  std::string helpers;  // programs that only the tools run

  /// For LD_AUDIT: it puts Isomer in the place of other MPIs' libraries.
  std::string auditor() const { return libraries + "/libisomer_audit.so"; }

  /// For LD_PRELOAD: it takes large blocks from memory that the node's ranks can map.
  std::string allocator() const { return libraries + "/isomer/libisomer_malloc.so"; }
};

Installation find_installation();

}  // namespace isomer

#include "installation.hpp"

#include <filesystem>

namespace isomer {

Installation find_installation() {
  namespace fs = std::filesystem;
  const fs::path programs = fs::read_symlink("/proc/self/exe").parent_path();
  const auto moved = [&](const fs::path& configured) {
    return (programs / configured.lexically_relative(ISOMER_BINDIR)).lexically_normal();
  };
  return {programs, moved(ISOMER_INCLUDEDIR) / "isomer", moved(ISOMER_LIBDIR),
          moved(ISOMER_LIBEXECDIR) / "isomer"};
}

}  // namespace isomer

#include "platform/mappings.hpp"

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <sstream>

#include "util/standard_streams.hpp"

namespace isomer {
namespace {

/// From "7f00-7f80 rw-s 0000 00:01 42 /memfd:name (deleted)".
MappedArea parse_area(const char* line) {
  std::istringstream words(line);
  MappedArea area{};
  char dash = 0;
  std::string access;
  std::string offset;
  std::string device;
  std::string inode;
  words >> std::hex >> area.start >> dash >> area.end >> access >> offset >> device >> inode;
  area.is_writable = access.find('w') != std::string::npos;
  area.is_shared = access.ends_with('s');
  // A segment of System V may have the number 0, but never the device of anonymous memory.
  if (device != "00:00") words >> area.file;
  return area;
}

}  // namespace

std::vector<MappedArea> areas_under(ConstBytes range) {
  occupy_closed_streams();
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> maps(std::fopen("/proc/self/maps", "re"),
                                                             std::fclose);
  const std::uintptr_t end = address_of(range.data()) + range.size();
  std::uintptr_t covered = address_of(range.data());
  std::vector<MappedArea> areas;
  char* line = nullptr;
  std::size_t room = 0;
  while (maps && covered < end && getline(&line, &room, maps.get()) > 0) {
    char* dash = nullptr;
    if (std::strtoull(line, &dash, 16) > covered) break;
    if (std::strtoull(dash + 1, nullptr, 16) <= covered) continue;
    covered = areas.emplace_back(parse_area(line)).end;
  }
  std::free(line);
  if (covered < end) areas.clear();
  return areas;
}

}  // namespace isomer

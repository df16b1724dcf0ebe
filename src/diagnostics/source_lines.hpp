// Where an address in a running rank lies in its program's source.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>

namespace isomer {

/// Such as "at heat.c:12"; without debug information "in main" or "in heat"; or else nothing.
/// `address` is one that a call returns to.
std::string place_of_call(pid_t process, std::uint64_t address);

}  // namespace isomer

/// The entry of libisomer_lines.so: the same, in this process.
extern "C" [[gnu::visibility("default")]] void isomer_place_of_own_call(std::uint64_t address,
                                                                        std::string& place);

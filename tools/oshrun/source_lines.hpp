// Where an address in a running rank lies in its program's source.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>

namespace isomer::oshrun {

/// Such as "at heat.c:12"; without debug information "in main" or "in heat"; or else nothing.
/// `address` is one that a call returns to.
std::string place_of_call(pid_t process, std::uint64_t address);

}  // namespace isomer::oshrun

// The executable's global and static variables, as its symbol table gives them. The table is read
// at the first question. A stripped program has none.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace isomer::variables {

/// Such as "counts" or "counts+16".
std::optional<std::string> name_at(const void* address);

/// Fails if the range begins in a variable, or in the padding behind it, and does not end within
/// it. `rank` is for the message.
void check_bounds(const void* address, std::size_t size, int rank);

}  // namespace isomer::variables

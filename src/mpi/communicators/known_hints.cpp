#include "mpi/communicators/known_hints.hpp"

#include <array>

#include "mpi/info/info.hpp"

namespace isomer::mpi {
namespace {

constexpr std::array assertion_keys{
    "mpi_assert_no_any_tag",
    "mpi_assert_no_any_source",
    "mpi_assert_exact_length",
    "mpi_assert_allow_overtaking",
    "mpi_assert_strict_persistent_collective_ordering",
};

}  // namespace

void take_known_hints(Hints& kept, MPI_Info info) {
  for (const char* const key : assertion_keys) {
    const std::string value = find_hint(info, key).value_or("");
    if (value == "true" || value == "false") kept.set(key, value);
  }
}

Hints::Entries hints_in_use(const Hints& kept) {
  Hints::Entries entries{{"mpi_memory_alloc_kinds", memory_alloc_kinds}};
  for (const char* const key : assertion_keys) {
    entries.emplace_back(key, kept.find(key).value_or("false"));
  }
  return entries;
}

}  // namespace isomer::mpi

#include "mpi/info/info.hpp"

#include <algorithm>
#include <bit>

#include "mpi/errors/failure.hpp"
#include "mpi/info/launch_facts.hpp"
#include "settings/values.hpp"

namespace isomer::mpi {

Info& info_of(MPI_Info handle) {
  if (handle == MPI_INFO_ENV) return environment_info();
  if (auto* const info = Object::behind<Info>(handle)) return *info;
  fail_handle({MPI_ERR_INFO, "info object", "MPI_INFO_NULL"}, handle, MPI_INFO_NULL);
}

void check_hints(MPI_Info handle) {
  if (handle != MPI_INFO_NULL) info_of(handle);
}

std::optional<std::string> find_hint(MPI_Info handle, std::string_view key) {
  return handle == MPI_INFO_NULL ? std::nullopt : info_of(handle).find(key);
}

MPI_Info give_info(Hints::Entries entries) {
  return give_handle(*make_object<Info>(std::move(entries)));
}

std::size_t hinted_alignment(MPI_Info info) {
  const auto asked = parse_count(find_hint(info, "mpi_minimum_memory_alignment").value_or(""));
  return std::bit_ceil(std::clamp<std::size_t>(asked.value_or(1), 1, gibibyte));
}

}  // namespace isomer::mpi

#include "mpi/info/info.hpp"

#include "mpi/errors/failure.hpp"
#include "mpi/info/launch_facts.hpp"

namespace isomer::mpi {

Info& info_of(MPI_Info handle) {
  if (handle == MPI_INFO_ENV) return environment_info();
  if (auto* const info = Object::behind<Info>(handle)) return *info;
  fail_handle({MPI_ERR_INFO, "info object", "MPI_INFO_NULL"}, handle, MPI_INFO_NULL);
}

void check_hints(MPI_Info handle) {
  if (handle != MPI_INFO_NULL) info_of(handle);
}

MPI_Info give_info(KeyValues::Entries entries) {
  return give_handle(*make_object<Info>(std::move(entries)));
}

}  // namespace isomer::mpi

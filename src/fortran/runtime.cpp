// What concerns gfortran and its runtime rather than MPI.
#include <chrono>
#include <filesystem>
#include <future>
#include <thread>
#include <vector>

#include "fortran/array.hpp"
#include "fortran/procedure.hpp"

extern "C" void isomer_flush_file_(const char* path, std::size_t length);

namespace isomer::fortran {
namespace {

/// gfortran's own way to flush every unit leaves out those of NEWUNIT. The standard streams are the
/// likeliest to be locked, so they come last.
void flush_open_files() {
  const std::vector<std::filesystem::path> files(
      std::filesystem::directory_iterator("/proc/self/fd"), {});
  for (auto file = files.rbegin(); file != files.rend(); ++file)
    isomer_flush_file_(file->c_str(), file->native().size());
}

/// A unit stays locked throughout an I/O statement, which may be the one that called MPI. So
/// another thread flushes, and is not awaited for long.
void flush_units() try {
  std::packaged_task<void()> flush(flush_open_files);
  const std::future<void> flushed = flush.get_future();
  std::thread(std::move(flush)).detach();
  flushed.wait_for(std::chrono::seconds(2));
} catch (const std::exception&) {  // the job must end all the same
}

[[gnu::constructor]] void flush_units_when_the_job_is_ended() {
  flush_foreign_output = flush_units;
}

}  // namespace

/// It does nothing, but the compiler must assume that it has changed the buffer.
extern "C" void pmpi_f_sync_reg_(void* /*buffer*/) {}
ISOMER_FORTRAN_TWIN(mpi_f_sync_reg_)
ISOMER_FORTRAN_ALIAS(mpi_f_sync_reg_f08ts_, mpi_f_sync_reg_)

extern "C" void pmpi_sizeof_fts_(const Array* variable, int* size, int* ierror) {
  *size = static_cast<int>(variable->element_size);
  set_ierror(ierror, MPI_SUCCESS);
}
ISOMER_FORTRAN_TWIN(mpi_sizeof_fts_)
ISOMER_FORTRAN_ALIAS(mpi_sizeof_f08ts_, mpi_sizeof_fts_)

}  // namespace isomer::fortran

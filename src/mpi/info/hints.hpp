// Every info key that the library understands. A new one is a field here, with its default, and a
// row of the table in hints.cpp. Values are read as those of settings are, and a bad one is
// ignored.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <string>

#include "mpi/info/key_values.hpp"

namespace isomer::mpi {

struct Hints {
  // Of a communicator. They are kept and reported, and change nothing.
  bool no_any_tag = false;
  bool no_any_source = false;
  bool exact_length = false;
  bool allow_overtaking = false;
  bool strict_persistent_collective_ordering = false;

  // Of a window.
  bool no_locks = false;
  bool same_size = false;
  bool same_disp_unit = false;
  bool alloc_shared_noncontig = false;
  bool acc_single_intrinsic = false;
  std::string accumulate_ordering = "rar,raw,war,waw";
  std::string accumulate_ops = "same_op_no_op";

  // Of a file. A size or a count of 0 leaves the choice to the library.
  bool collective_buffering = true;
  std::size_t cb_buffer_size = 0;
  std::size_t cb_nodes = 0;
  std::size_t striping_unit = 0;
  std::size_t ind_rd_buffer_size = 0;
  std::string file_perm = "0666";
  std::string romio_cb_read = "automatic";
  std::string romio_cb_write = "automatic";
  std::string romio_ds_read = "automatic";
  std::string romio_ds_write = "automatic";

  // Of one call.
  std::size_t minimum_memory_alignment = 1;
  std::string hw_resource_type;
  std::string pset_name;
  std::string host;  // these three are of spawned programs
  std::string wdir;
  std::string path;
  std::size_t timeout = 60;  // seconds to wait for a port's owner

  /// The power of two that `minimum_memory_alignment` asks for.
  std::size_t alignment() const noexcept;
};

enum class HintScope { communicator, window, file, call };

/// In these two, `info` may be MPI_INFO_NULL. The first is for a call that makes something.
Hints read_hints(MPI_Info info);

/// For the `set_info` calls: takes only those of `scope` that may change.
void update_hints(Hints& hints, HintScope scope, MPI_Info info);

/// The keys of `info` that are no hints of `scope`.
std::vector<std::string> hints_outside(HintScope scope, MPI_Info info);

/// For the `get_info` calls.
KeyValues::Entries hints_in_use(const Hints& hints, HintScope scope);

/// An unguided split reports its choice under this key.
constexpr const char* hw_resource_type_key = "mpi_hw_resource_type";

}  // namespace isomer::mpi

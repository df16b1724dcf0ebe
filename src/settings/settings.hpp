// Every setting, read once from the environment. A new one is a field here and a row of the table
// in settings.cpp, which holds its default.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

namespace isomer {

enum class NetworkCarrier { automatic, messages, rdma };

enum class LockAll { two_level, on_demand };

/// Whose binaries a job's programs are.
enum class Abi { automatic, none, mpich, openmpi };

/// For what the library finds out by itself unless it is told.
enum class Override { automatic, on, off };

struct Settings {
  std::optional<std::size_t> symmetric_size;  // SHMEM_SYMMETRIC_SIZE
  bool print_version = false;                 // SHMEM_VERSION
  bool print_info = false;                    // SHMEM_INFO
  bool debug = false;                         // SHMEM_DEBUG
  std::string polling;                        // ISOMER_POLLING, trimmed and in lower case
  std::size_t cached_lanes = 0;               // ISOMER_CACHED_LANES
  bool kernel_copy = false;                   // ISOMER_KERNEL_COPY
  Override streaming_stores{};                // ISOMER_STREAMING_STORES
  Override oversubscribed{};                  // ISOMER_OVERSUBSCRIBED
  std::size_t lanes = 0;                      // ISOMER_LANES
  std::size_t unexpected_budget = 0;          // ISOMER_UNEXPECTED_BUDGET
  LockAll lock_all{};                         // ISOMER_LOCK_ALL
  NetworkCarrier network{};                   // ISOMER_NETWORK
  std::size_t network_timeout = 0;            // ISOMER_NETWORK_TIMEOUT, in seconds
  bool check = false;                         // ISOMER_CHECK
  bool strict = false;                        // ISOMER_STRICT, which implies `check`
  std::size_t strict_seed = 0;                // ISOMER_STRICT_SEED
  Abi abi{};                                  // ISOMER_ABI, for foreign_abi/loader/
  Override counting{};                        // ISOMER_COUNTING
  bool signal_handlers = false;               // ISOMER_SIGNAL_HANDLERS
  std::string report_file;                    // ISOMER_REPORT
  std::string model_file;                     // ISOMER_MODEL
  std::string collectives;                    // ISOMER_COLLECTIVES, trimmed and in lower case
  std::string c_compiler;                     // ISOMER_CC
  std::string cxx_compiler;                   // ISOMER_CXX
  std::string fortran_compiler;               // ISOMER_FC
};

/// The first call reads the environment, and fails on a bad value, naming the choices. It also
/// settles the values: see settings/catalogue.hpp.
const Settings& settings();

/// The same from any source. `variable` gives null for a name that is not set.
Settings read_settings(const std::function<const char*(const char* name)>& variable);

/// Every setting with its value and purpose, as text for a terminal.
std::string describe_settings();

/// Every setting with its choices, default and purpose: the table in docs/settings.md.
std::string settings_as_markdown();

/// Reports each `ISOMER_` variable that is no setting, with the nearest name that is.
void warn_of_unknown_settings();

}  // namespace isomer

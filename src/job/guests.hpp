// The address table's entries for processes of other jobs, which are called *guests*.
//
// A job takes a block of ids behind our own job's, in the order of its ranks. Once its processes
// have gone and nothing names them, they are forgotten, and the block is used again. Any thread may
// call all of this.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "diagnostics/awaited.hpp"
#include "job/processes.hpp"
#include "job/rank_list.hpp"

namespace isomer::processes {

/// What one process must be told of another to enter it in its table.
struct Identity {
  ProcessName name;
  std::int32_t job_size;
  std::int32_t first_number;  // that its launcher gives to its job's ranks
  std::uint64_t job_key;      // tells apart two jobs whose names are the same by chance
  std::uint64_t launcher;     // 0 unless that is oshrun
  std::uint64_t host;         // the same for processes that can share memory
};

Identity own_identity();

/// Gives its id. It may have been admitted before, and may be of our own job.
ProcessId admit(const Identity& identity);

/// For this node's processes and those that have been admitted. Otherwise nothing.
std::optional<std::uint64_t> host_of(ProcessId process);

bool has_guests(const RankList& processes) noexcept;

/// Whether any guest is in the table.
bool knows_guests() noexcept;

/// Tells `self_at` the id by which a guest knows this process.
void note_own_id_at(ProcessId guest, ProcessId own_id);

/// While it lives, the guests in a list are not forgotten.
class Hold {
 public:
  /// To lose a guest that is held by a `connection` ends the job.
  enum class Kind : bool { name, connection };

  Hold() = default;
  Hold(const RankList& processes, Kind kind);

 private:
  std::vector<std::shared_ptr<void>> jobs_;
};

/// A process that has left needs nothing more, and may exit. It can come back by a new session.
void note_leaving(ProcessId process, bool has_left);
bool has_left(ProcessId process);

/// For a process that no longer answers. False if that is a fault.
bool excuse_loss(ProcessId process);

/// Those that are not held, and have left or are on other nodes.
std::vector<ProcessId> idle_guests();
void forget(ProcessId guest);

/// Held from `idle_guests` to `forget`, and from `admit` until there is a `Hold`.
extern std::mutex admissions;

/// Turns its ids into the numbers by which our launcher knows those processes.
void translate_for_launcher(Awaited& awaited);

}  // namespace isomer::processes

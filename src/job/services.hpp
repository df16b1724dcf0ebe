// What a launcher does for a running job: it starts further jobs, keeps names, and defines sets of
// processes. A process that has no launcher starts oshrun as its own when it first needs one.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace isomer::job {

struct ProgramToSpawn {
  std::vector<std::string> command;
  std::string folder;  // that it runs in
  std::string host;    // empty if any will do
  int ranks;
};

/// Before `spawn` and `publish_name`.
void ensure_launcher();

/// Starts one job. Its ranks find `port` by `take_parents_port`.
void spawn(const std::vector<ProgramToSpawn>& programs, const std::string& port);

/// Empty unless this job was spawned. It is given only once.
std::string take_parents_port();

/// The first call must come before `take_parents_port`.
bool was_spawned() noexcept;

/// Names are known to all the jobs of one launcher.
void publish_name(const std::string& name, const std::string& value);
void unpublish_name(const std::string& name);
std::optional<std::string> look_up_name(const std::string& name);

struct ProcessSet {
  std::string name;
  std::vector<int> ranks;
};

/// Those that the launcher has defined, and that hold this rank and no process of another job.
std::vector<ProcessSet> process_sets();

}  // namespace isomer::job

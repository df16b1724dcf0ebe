// What the user asked oshrun to do. `options/` reads it from the command line.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hosts/host_list.hpp"
#include "options/text_file.hpp"
#include "output_routes.hpp"
#include "placement/policy.hpp"
#include "words.hpp"

namespace isomer::oshrun {

constexpr int most_local_ranks = 4096;

/// Stands for the colon after --become-rank, since srun would take a colon for its own.
constexpr std::string_view rank_separator = ":oshrun:";

/// Which of the launcher's own variables ranks inherit. Usually all do, but only the library's
/// settings are sent through `ssh`.
enum class Passing { usual, all, none };

/// One of the parts that colons separate.
struct Program {
  std::optional<int> ranks;  // if not given, one for each slot
  Words variables;           // "NAME=value"
  Hosts hosts;               // of every program, or of none
  Words command;
  std::string folder{};              // that it runs in; empty for the launcher's
  std::string search_path{};         // folders that are searched for it before PATH's
  Passing passing = Passing::usual;  // then the job's choice holds
  Words passed_names{};              // of variables that it inherits in any case
};

/// Who reads the launcher's standard input.
struct InputChoice {
  enum class Readers { one, all, none } readers = Readers::one;
  int rank = 0;  // of the one
};

/// A launcher that reaches other hosts.
enum class HostLauncher { open_mpi, srun };

struct Request {
  enum class Action { run, adopt_parent, become_rank, help, version } action = Action::run;
  std::vector<Program> programs;
  Words variables;       // for every program, whose own take precedence
  Words exported_names;  // that -x or -genvlist gives without a value; "A*" covers a prefix
  Passing passing = Passing::usual;
  Placement placement;
  OutputOptions output;
  InputChoice input;
  int simulated_nodes = 1;
  bool nodes_are_cyclic = false;  // ranks are dealt to them in turn
  std::optional<double> timeout;  // seconds
  std::optional<int> universe_size;
  bool checks = false;
  bool shares_malloc = false;
  std::string report_file;  // empty if there is to be no report

  bool stays_here = false;  // even inside a Slurm allocation
  bool is_quiet = false;
  Words ignored;     // options that only tune another library, as they were typed
  Words parameters;  // "name=value", from --mca, for how Open MPI's launcher reaches its hosts

  /// The options of placement and output, each as one word, which a rank on another host applies
  /// to itself. There `started_by` says whose variables give its rank.
  Words rank_options;
  HostLauncher started_by = HostLauncher::open_mpi;
};

/// Gives the contents of a file, or fails. `kind` is such as "host file".
using FileReader = std::function<std::string(std::string_view kind, const std::string& path)>;

/// Takes the words after the launcher's name, and fails on the first that is wrong.
Request parse_command_line(std::span<const std::string> words,
                           const FileReader& read = read_text_file);

std::string usage();

}  // namespace isomer::oshrun

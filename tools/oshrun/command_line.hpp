// What the user asked oshrun to do.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "binding.hpp"
#include "words.hpp"

namespace isomer::oshrun {

constexpr int most_ranks = 1 << 20;
constexpr int most_local_ranks = 4096;

/// Whose binaries the programs are.
enum class Abi { automatic, none, mpich, openmpi };

/// One of the parts that colons separate.
struct Program {
  std::optional<int> ranks;  // if not given, one for each core
  Words variables;           // "NAME=value"
  Words host_options;        // --host and --hostfile, with their values
  Words command;
  std::string folder{};  // that it runs in; empty for the launcher's
};

struct Request {
  enum class Action { run, adopt_parent, help, version } action = Action::run;
  std::vector<Program> programs;
  Words variables;       // for every program, whose own take precedence
  Words exported_names;  // that -x gives without a value
  Abi abi = Abi::automatic;
  BindTo bind_to = BindTo::share;
  int simulated_nodes = 1;
  bool nodes_are_cyclic = false;  // ranks are dealt to them in turn
  std::optional<double> timeout;  // seconds
  std::optional<int> universe_size;
  bool checks = false;
  std::string report_file;  // empty if there is to be no report

  /// The host options of the first program that has any. Empty for a job on this machine.
  Words first_hosts() const;
};

/// Takes the words after the launcher's name, and fails on the first that is wrong.
Request parse_command_line(std::span<const std::string> words);

std::string usage();

}  // namespace isomer::oshrun

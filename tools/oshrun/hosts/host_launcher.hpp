// Sees another launcher to its end. Those launchers exit with 0 when they cannot write the job's
// output, and PRRTE and srun may when they lose a node. So their output passes through here.
#pragma once

#include <optional>

#include "output_routes.hpp"
#include "verdict.hpp"
#include "words.hpp"

namespace isomer::oshrun {

/// What a launcher is told.
struct Orders {
  Words command;
  Words environment;
  std::vector<Descriptor> files{};

  /// For a launcher that does not pass on SIGTSTP and SIGCONT: with TSTP or CONT added, this
  /// command does.
  Words job_control{};

  /// Gives the path of a file with that text, which lasts as long as this process and no longer.
  std::string add_file(const std::string& text);
};

/// The launcher keeps standard input, and gets the signals that oshrun does. After `timeout`
/// seconds it is told to end the job.
Verdict run_host_launcher(const Orders& orders, const OutputOptions& options,
                          std::optional<double> timeout);

}  // namespace isomer::oshrun

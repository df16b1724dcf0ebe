// Gives the launcher's standard input to the ranks that --stdin names.
#pragma once

#include <vector>

#include "command_line.hpp"
#include "platform/descriptor.hpp"

namespace isomer::oshrun {

class Input {
 public:
  explicit Input(InputChoice choice);

  /// What a rank of the first job is to read. With no rank, it gives an empty input.
  Descriptor open_for(std::optional<int> rank);

  /// Once those ranks have started. If all read, a thread copies to them until the launcher exits.
  void start();

 private:
  InputChoice choice_;
  std::vector<Descriptor> pipes_;  // the launcher's ends
};

}  // namespace isomer::oshrun

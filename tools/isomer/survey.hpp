// Running the measuring program, and what came of it.
#pragma once

#include <string>
#include <vector>

#include "trials.hpp"
#include "words.hpp"

namespace isomer {

struct Comparison {
  Trial trial;
  double predicted;
  double measured;

  double error() const noexcept { return predicted / measured - 1; }
};

/// Where two ranks were timed.
struct Scope {
  std::string title;
  std::vector<Comparison> rows;
};

struct Survey {
  model::Parameters machine;
  Scope node;
  Scope network;
  Words notes;  // what could not be measured, and why

  /// Why no figure can be trusted; empty if the machine was idle.
  std::string disturbance;
};

/// A line on the devices and the carrier that a job on several hosts would use here.
std::string network_of_this_host();

/// `hosts` are two, or none for this machine and simulated nodes.
Survey take_survey(const Words& hosts);

}  // namespace isomer

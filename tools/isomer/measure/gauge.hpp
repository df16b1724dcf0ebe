// Measuring a machine's parameters, beneath the operations that they are to predict.
#pragma once

#include <memory>

#include "measure/timing.hpp"
#include "trials.hpp"

namespace isomer::measure {

/// All its calls are collective, and only rank 0's results count.
class Gauge {
 public:
  virtual ~Gauge() = default;

  /// The least time from one rank to the other, which tells what state the machine is in.
  virtual double hop() = 0;

  /// Adds one sample of each parameter that can be measured here.
  virtual void sample(double hop, Figures& into) = 0;
};

std::unique_ptr<Gauge> make_node_gauge(Timer& timer);
std::unique_ptr<Gauge> make_network_gauge(Timer& timer);

}  // namespace isomer::measure

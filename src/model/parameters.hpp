// What a machine costs. The defaults are the built-in model: two server cores that share a cache,
// and TCP between nodes.
#pragma once

namespace isomer::model {

/// Times are in nanoseconds.
struct Parameters {
  // Within a node.
  double line = 80;            // one core stores to a cache line, until another has read it
  double contention = 35;      // what each further core that wants the same line adds
  double atomic = 3;           // an atomic instruction or a full fence, on a line that is here
  double call = 6;             // the runtime's own work for one call
  double copy_byte = 0.03;     // copying within a core's own cache
  double combine_byte = 0.04;  // adding two arrays of numbers there
  double spilled_byte = 0.04;  // copying data that has outgrown that cache
  double staged_byte = 0.06;   // copying into memory that another core has read, or out of it
  double kernel_call = 1500;   // a copy between processes by the kernel
  double kernel_byte = 0.09;   //   and for each byte
  double cache_size = 524288;  // bytes in a core's largest cache of its own

  // Between nodes: LogGP.
  double latency = 1500;   // L
  double overhead = 2900;  // o, at each end
  double gap = 4500;       // g, between messages
  double gap_byte = 0.25;  // G, between bytes
};

}  // namespace isomer::model

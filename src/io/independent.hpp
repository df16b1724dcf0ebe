// One rank's transfers, on any thread.
//
// A read *sieves*: it reads a stretch of the file, holes and all, and picks its own bytes out. A
// write that did so would put back old bytes over those of anybody who wrote meanwhile, and a lock
// keeps out only those who lock too. So writes sieve only where every transfer locks.
#pragma once

#include "io/view.hpp"

namespace isomer::io {

struct IndependentTuning {
  std::size_t sieve_size;
  bool sieves_reads;
  bool sieves_writes;  // only with `locks`
  bool locks;          // every transfer holds a lock on all that it spans
};

/// Returns the bytes moved. Only a read that meets the end of the file moves fewer than asked.
std::size_t transfer_alone(PosixFile& file, const Access& access, const IndependentTuning& tuning);

}  // namespace isomer::io

// The program's standard streams, which the library shares with it.
#pragma once

namespace isomer {

/// Flushes every C stream, and C++'s standard ones, which may have buffers of their own.
void flush_output() noexcept;

/// Occupies those of descriptors 0 to 2 that are closed. A descriptor that the library, PMIx or UCX
/// opens would otherwise take the number, and receive what the program prints. Reads and writes go
/// on failing as on a closed descriptor, `freopen` and `dup2` work, and `exec` closes it again.
void occupy_closed_streams() noexcept;

}  // namespace isomer

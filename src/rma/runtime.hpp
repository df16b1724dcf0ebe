// Starts and stops what both faces share: the job, the arena, the endpoints and their threads.
#pragma once

namespace isomer::rma {

/// How a face's calls may be spread over threads.
enum class Threading { single, funneled, one_at_a_time, concurrent };

/// A face calls this when it is initialised. The first call is collective over the job.
void attach(Threading threading);

/// A face calls this after its last barrier. The last call stops the runtime, which a later
/// `attach` starts again.
void detach();

/// Opens the symmetric heap and static data, with the progress thread kept away while data is
/// remapped. Collective over the job. Afterwards every rank may access any other.
void open_symmetric_memory();
void close_symmetric_memory();

}  // namespace isomer::rma

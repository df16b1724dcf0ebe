// Starts and stops what both faces share: the job, the arena, the endpoints and their threads.
#pragma once

namespace isomer::rma {

/// How a face's calls may be spread over threads.
enum class Threading { single, funneled, one_at_a_time, concurrent };

/// A session starts `alone`, and the job's other ranks need never start at all.
enum class Start : bool { with_job, alone };

/// A face calls this when it is initialised. The first call `with_job` is collective over the job.
/// If it starts the runtime, it calls `start_upper_layers`.
void attach(
    Threading threading, Start start = Start::with_job, void (*start_upper_layers)() = [] {});

/// A face calls this after its last barrier. The last call stops the runtime, after
/// `stop_upper_layers`, and a later `attach` starts it again.
void detach(void (*stop_upper_layers)() = [] {});

/// Stopping is collective, which the end of a session is not. So once any rank has had a session,
/// the runtime only rests where it would stop. Ranks learn of that in their last barrier.
bool never_stops() noexcept;
void never_stop() noexcept;

/// Opens the symmetric heap and static data, with the progress thread kept away while data is
/// remapped. Collective over the job. Afterwards every rank may access any other.
void open_symmetric_memory();
void close_symmetric_memory();

}  // namespace isomer::rma

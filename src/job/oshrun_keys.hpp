// What oshrun and its ranks tell each other through PMIx beyond the standard's attributes.
// The library does without all of it under any other launcher.
#pragma once

namespace isomer::job::oshrun_keys {

/// Facts about the job, as `uint32_t`.
constexpr const char* simulated_nodes = "isomer.nodes";    // 1 if none are
constexpr const char* nodes_are_cyclic = "isomer.cyclic";  // 1 if ranks are dealt to them in turn
constexpr const char* processors = "isomer.processors";    // that the ranks share
constexpr const char* first_number = "isomer.first";       // see `job::first_number`

/// How many ranks each of the job's programs has, as `int`s.
constexpr const char* program_sizes = "isomer.program_sizes";

/// The `Invitation` to oshrun's Unix socket: see `job/shared_records.hpp`.
constexpr const char* records = "isomer.records";

/// A variable that oshrun sets on other hosts, since PRRTE gives spawned ranks none of their
/// parent's. It names those that they must have too, each followed by `=`.
constexpr const char* job_wide_variables = "PMIX_ISOMER_JOB_WIDE";

/// PMI_FD in a job of several ranks. It is no descriptor, so that another MPI cannot run alone.
constexpr const char* no_pmi_descriptor = "999999";

/// Directives of `PMIx_Job_control`, with bytes for a value.
constexpr const char* leave = "isomer.leave";    // the rank may now exit
constexpr const char* rejoin = "isomer.rejoin";  // it no longer may

/// Answered with a `bool`: whether any rank has asked for the job's end.
constexpr const char* is_ending = "isomer.is_ending";

/// In these two, the key of a second directive names an exchange. The first offers a value, and is
/// answered when every rank has sent it. The second lists ranks as `int`s, and is answered with
/// each one's `uint32_t` length and value.
constexpr const char* offer = "isomer.offer";
constexpr const char* look_up = "isomer.look_up";

/// As `offer`, but answered at once.
constexpr const char* publish = "isomer.publish";

/// Gives a rank as an `int`, and is answered with a `bool`.
constexpr const char* has_exited = "isomer.has_exited";

}  // namespace isomer::job::oshrun_keys

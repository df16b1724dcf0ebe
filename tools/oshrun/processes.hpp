// Starting and killing the ranks' processes. They stay in the launcher's process group, so the
// terminal's input, Ctrl-C and Ctrl-Z reach them as they would any program.
#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include <array>
#include <csignal>
#include <functional>
#include <optional>

#include "placement/policy.hpp"
#include "platform/descriptor.hpp"
#include "words.hpp"

namespace isomer::oshrun {

/// What the launcher changes for itself, and gives back to each rank.
struct Inheritance {
  sigset_t signal_mask;
  rlimit descriptor_limit;
  std::vector<int> open_descriptors;  // that the launcher itself inherited
};

struct Launch {
  const Words& command;
  Words environment;
  Processors processors{};              // none for the launcher's own
  std::array<int, 3> streams{0, 1, 2};  // stdin, stdout and stderr
  std::string folder{};                 // empty for the launcher's own
  std::string file{};                   // to run; if empty, the command's first word is looked for
};

/// Makes room for the ranks' descriptors, blocks the signals that `watch_signals` takes, and adopts
/// the ranks' orphans. Call it before any thread starts.
Inheritance prepare_to_launch(int ranks);

/// Readable when a child has ended, or there is a signal to pass on.
Descriptor watch_signals();

struct CaughtSignal {
  int number;
  bool has_reached_children;  // as one from the terminal's keys has
};
std::optional<CaughtSignal> next_signal(const Descriptor& signals);

/// Once the children are gone: from here a signal ends the launcher, even while a stalled reader
/// holds up the last output.
void restore_signals(const Inheritance& inheritance);

/// The process is killed when the calling thread ends.
pid_t start_process(const Launch& launch, const Inheritance& inheritance);

/// This process becomes that one, and keeps its streams.
[[noreturn]] void replace_process(const Launch& launch);

/// For a SIGTSTP that has been caught: stops the launcher until SIGCONT, once it has passed it on.
void suspend_after(const std::function<void()>& pass_on);

/// Signals every child, and whatever they started.
void signal_descendants(int number);

/// Kills and reaps every child, and whatever they started.
void kill_descendants();

}  // namespace isomer::oshrun

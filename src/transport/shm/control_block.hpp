// What each process keeps at the front of its arena, where the node's others find it unasked.
#pragma once

#include <sched.h>
#include <sys/types.h>

#include <array>
#include <atomic>

#include "diagnostics/last_words.hpp"
#include "platform/topology.hpp"
#include "progress/engine.hpp"
#include "symmetric_heap/arena.hpp"
#include "transport/shm/inbox.hpp"

namespace isomer::transport {

/// How the kernel reaches a process. Its id is right only in its own PID namespace, and may be a
/// stranger's in a peer's. So a peer first looks for the mark.
struct KernelAccess {
  pid_t id;
  bool refuses_writes;  // Memcheck would not see them, and take the bytes for uninitialised
  std::uint64_t mark;
  std::uint64_t address_of_mark;  // in its private memory
};

/// All zeros is its first state.
struct ControlBlock {
  Doorbell doorbell;

  /// Release and acquire: it is set once the next four are.
  std::atomic<bool> is_open;
  bool shares_cores;  // its job has more ranks than there are cores for them
  KernelAccess kernel;
  cpu_set_t processors;  // that it may run on
  CacheDomain domain;    // of those, if the node has enough ranks for that to matter

  std::atomic<bool> has_left;           // it has finalized, and may exit
  std::atomic<std::size_t> lanes_held;  // counted by the processes that give it one

  LastWordsTally last_words;  // that of the node's first rank serves them all

  /// In its arena, by endpoint. Each is written before that endpoint's first message.
  std::array<std::size_t, most_engines> inbox_offsets;
  Inbox main_inbox;
};
static_assert(sizeof(ControlBlock) <= arena::reserved_front);

/// For a process on this node.
inline ControlBlock& control_block_of(ProcessId process) noexcept {
  return *arena::object_at<ControlBlock>(process, 0);
}

/// Fills in this process's. The arena is open.
void open_control_block();

/// Makes a process on this node poll soon, even if its program is computing. It costs a system
/// call, so it is for `ProgressSource::ring_slow_peers`. An endpoint rings for its own messages.
inline void ring(ProcessId process) noexcept { control_block_of(process).doorbell.ring(); }

}  // namespace isomer::transport

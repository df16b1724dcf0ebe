// RDMA: reads and writes that a card carries out without the other process's processor.
//
// The owner of some memory *registers* it, which pins its pages, and hands out a *key*. A peer
// opens the key, and then reads and writes. Those keep no order, among themselves or with active
// messages, and the bytes of one write land in any order. Only a flush tells that writes have
// landed.
#pragma once

#include <array>
#include <memory>

#include "job/processes.hpp"
#include "progress/completion.hpp"
#include "util/bytes.hpp"

namespace isomer::transport {

/// It travels between processes, and any of them may open it.
struct MemoryKey {
  /// False for the key that says: use messages.
  explicit operator bool() const noexcept { return size != 0; }

  std::uint64_t address = 0;  // in its owner's process; offsets count from here
  std::uint8_t size = 0;
  std::array<std::byte, 119> packed{};
};

/// The pages are pinned while it lives. Any thread may drop it, also after the network has closed.
class Registration {
 public:
  Registration() = default;
  Registration(const Registration&) = delete;
  Registration& operator=(const Registration&) = delete;
  virtual ~Registration() = default;

  /// `start` lies in the registered memory.
  virtual MemoryKey key_from(const std::byte* start) const noexcept = 0;
};

/// A key that one endpoint has opened. It may be dropped as a `Registration` may.
class RemoteMemory {
 public:
  RemoteMemory() = default;
  RemoteMemory(const RemoteMemory&) = delete;
  RemoteMemory& operator=(const RemoteMemory&) = delete;
  virtual ~RemoteMemory() = default;
};

struct RemoteBytes {
  const std::shared_ptr<RemoteMemory>& memory;
  std::size_t offset;
};

/// One endpoint's. Callers hold its lock, and nothing here waits. An operation keeps its key and
/// its callback alive. If one fails, the job ends with the peer's name.
class Rdma {
 public:
  /// Whether RDMA is the carrier to a process on another node. It is the same both ways.
  virtual bool reaches(ProcessId process) = 0;

  virtual std::shared_ptr<RemoteMemory> open(ProcessId owner, const MemoryKey& key) = 0;

  /// `done` is called when the local bytes are free, or filled. They may lie in any memory: what is
  /// long is registered through the cache, and the rest is copied through the card's own buffers.
  virtual void write(RemoteBytes to, ConstBytes data, const std::shared_ptr<Callback>& done) = 0;
  virtual void read(Bytes into, RemoteBytes from, const std::shared_ptr<Callback>& done) = 0;

  /// A write whose source the transport keeps: the caller fills what `prepare` gives, and then
  /// calls `write_prepared` with nothing in between.
  virtual Bytes prepare(std::size_t size) = 0;
  virtual void write_prepared(RemoteBytes to) = 0;

  /// Calls `done` when all that has been started for `process` is complete at both ends.
  virtual void flush(ProcessId process, const std::shared_ptr<Callback>& done) = 0;

 protected:
  ~Rdma() = default;
};

}  // namespace isomer::transport

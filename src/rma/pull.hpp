// Moving a long buffer of any memory: its owner offers it, and one other rank pulls it.
// Everything here is called under the progress lock, and nothing here waits.
#pragma once

#include <cstdint>

#include "layout/buffer.hpp"
#include "progress/done_flag.hpp"

namespace isomer::rma {

/// Told of the end of a transfer, under the progress lock, on the program's thread or the helper,
/// and possibly from inside the call that started it.
class Completion {
 public:
  virtual void on_transferred() = 0;

 protected:
  ~Completion() = default;
};

/// The simplest completion.
class CompletionFlag final : public Completion, public DoneFlag {
 public:
  void on_transferred() override { complete(); }
};

/// What the puller needs. It travels in a message of the caller's.
struct Offer {
  std::uint64_t size;
  std::uint64_t address;  // what `find_shared` gave, or a pointer of the owner's
  std::uint32_t key;
  enum class Memory : std::uint8_t { shared, contiguous, scattered } memory;
  bool owner_waits;
};

/// Lets `puller` pull `data`, which stays untouched until `done` is told. An owner that is about to
/// wait for that says so, and then does half of the copying.
Offer offer(int puller, const layout::Buffer& data, bool owner_waits, Completion& done);

/// Fills `into`, which may be shorter than the offer or empty, and releases the owner's buffer.
/// It is a plain copy from a segment, a copy by the kernel, or staged through the request channel.
/// Any number of pulls may be under way, and the owner may be this rank.
void pull(int owner, const Offer& offer, const layout::Buffer& into, Completion& done);

/// For the runtime. Unlike the rest, these take the progress lock.
void start_pulls();
void stop_pulls();

}  // namespace isomer::rma

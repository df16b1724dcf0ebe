// Which lane to look at next. A policy is one file that defines a `Registration`.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace isomer::polling {

/// A lane as a policy sees it. Its owner moves it on under the progress lock; the members are
/// atomic for threads that look without that lock, to whom the answer is only a hint.
struct Lane {
  static constexpr std::atomic<std::uint8_t> never_set{0};

  std::atomic<const std::atomic<std::uint8_t>*> signal{&never_set};  // of the next slot
  std::atomic<std::uint8_t> awaited{1};  // what that signal holds once the slot is filled
  int sender = 0;

  /// From another node. Its sender sets no ready bit, and a packet may be only partly here, in
  /// which case the device takes nothing yet.
  bool is_remote = false;

  [[gnu::always_inline]] bool has_packet() const noexcept {
    // Acquire: the packet was written before its signal.
    return signal.load(std::memory_order_relaxed)->load(std::memory_order_acquire) ==
           awaited.load(std::memory_order_relaxed);
  }
};

/// In the order in which they were first given. A lane keeps its position, though not its sender.
using Lanes = std::span<Lane* const>;

/// A word in shared memory, in which a sender sets its bit after each packet.
struct ReadyBits {
  static constexpr unsigned bits = 64;
  static unsigned bit_of(int sender) noexcept { return static_cast<unsigned>(sender) % bits; }

  // Release: whoever hears this finds the packet.
  void ring(int sender) noexcept {
    rung.fetch_or(std::uint64_t{1} << bit_of(sender), std::memory_order_release);
  }

  std::atomic<std::uint64_t> rung{0};
};

/// What a policy may ask of the device, which outlives it. Only a policy that asks pays.
class Device {
 public:
  virtual int ranks() const noexcept = 0;

  /// Whether a posted receive matches the next packet of a lane that has one.
  virtual bool is_expected(const Lane& lane) noexcept = 0;

  /// For a policy's constructor: makes this rank's senders ring.
  virtual ReadyBits& make_ready_bits() = 0;

 protected:
  ~Device() = default;
};

/// Called under the progress lock. Now and then the device serves every lane unasked, so no
/// policy can starve a sender.
class Policy {
 public:
  Policy() = default;
  Policy(const Policy&) = delete;
  Policy& operator=(const Policy&) = delete;
  virtual ~Policy() = default;

  /// A lane that has a packet, or null if none has. The device then takes one or more from it.
  virtual Lane* next(Lanes lanes) noexcept = 0;

  /// A lane has been opened, for the first time or for another sender.
  virtual void on_lane_opened(Lanes /*lanes*/) {}
};

/// Makes a policy, or fails with the reason why it does not fit the job.
using Factory = std::unique_ptr<Policy> (*)(Device& device);

/// An object of this type at namespace scope adds a choice to ISOMER_POLLING.
struct Registration {
  Registration(std::string_view policy_name, Factory factory) noexcept;

  std::string_view name;
  Factory make;
  const Registration* next;
};

/// The factory of a policy whose constructor takes the device, or nothing.
template <class Chosen>
std::unique_ptr<Policy> construct(Device& device) {
  if constexpr (std::is_constructible_v<Chosen, Device&>) {
    return std::make_unique<Chosen>(device);
  } else {
    return std::make_unique<Chosen>();
  }
}

/// In alphabetical order.
std::vector<std::string_view> policy_names();

/// An empty name gives the default. An unknown one fails, naming the choices.
std::unique_ptr<Policy> make_policy(std::string_view name, Device& device);

}  // namespace isomer::polling

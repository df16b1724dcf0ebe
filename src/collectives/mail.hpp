// Messages between a group's members, as active messages. They need no tags: all members run
// the same collectives in the same order, so between two of them they match in the order sent.
#pragma once

#include <optional>
#include <string>

#include "collectives/group.hpp"
#include "diagnostics/awaited.hpp"
#include "rma/pull.hpp"
#include "transport/active_message.hpp"
#include "util/bytes.hpp"

namespace isomer::collectives {

/// One step's sends and receives, at most one receive from each rank. Buffers are in use until
/// `wait` returns, and `wait` is always called.
class Mail {
 public:
  /// Where all members must give the same size, any other shows that their calls differ.
  enum class Sizes { up_to_the_room, all_alike };

  explicit Mail(const GroupName& group, Sizes sizes = Sizes::up_to_the_room) noexcept
      : group_(group), sizes_(sizes) {}
  Mail(const Mail&) = delete;
  Mail& operator=(const Mail&) = delete;

  void send(int rank, ConstBytes data);
  void receive(int rank, Bytes into);

  /// Fails if a sender had more than its receiver had room for, or broke `Sizes::all_alike`.
  void wait();

  /// Drops every letter and receive, for a process that plays one rank after another. Under the
  /// progress lock.
  static void forget_all();

 private:
  static void handle(transport::Address from, ConstBytes message);
  void accept(int sender, ConstBytes message, Bytes into);
  void describe(Awaited& awaited) const;

  GroupName group_;
  Sizes sizes_;
  std::uint64_t started_ = 0;
  CountingCallback finished_;
  std::optional<bool> waits_for_receivers_;
  int offers_ = 0;
  std::optional<int> only_puller_;
  std::string complaint_;
};

}  // namespace isomer::collectives

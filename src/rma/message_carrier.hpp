// One context's operations as messages, on this node or beyond it.
#pragma once

#include <vector>

#include "rma/access_origin.hpp"
#include "rma/carrier.hpp"
#include "rma/node/transport.hpp"
#include "rma/rank_map.hpp"
#include "rma/shortcut.hpp"

namespace isomer::rma {

class MessageCarrier final : public Carrier {
 public:
  MessageCarrier(AccessOrigin& origin, std::atomic<int>& outstanding) noexcept
      : origin_(origin), outstanding_(outstanding) {}

  void put(Place place, ConstBytes data, int rank) override;
  void get(Bytes into, Place place, int rank, Ready ready) override;
  void atomic(Place place, const Atomic& atomic, int rank, void* previous, Ready ready) override;
  void put_strided(Place first, const std::byte* source, Strides strides, int rank) override;
  void get_strided(std::byte* into, Place first, Strides strides, int rank) override;
  void post(const Letter& letter) override;
  void ask(const Letter& letter, Bytes into, Ready ready) override;
  void call_when_served(int rank, Completion& done) override;
  void order() override {}  // a rank handles our messages in order
  void complete(const RankFilter& selects, Depth depth) override;

  /// The fast path of `post` on this node.
  template <class Header>
  [[gnu::always_inline]] bool try_post_short(int rank, Topic topic, const Header& header,
                                             ConstBytes payload) {
    const ProgressGuard guard;
    NodeTransport* const node = clear_node_transport;
    if (until_poll_ == 0 || node == nullptr || !node->reaches(rank)) return false;
    Debt& debt = debts_[rank];
    const bool is_new = !debt.last;
    const auto keep = [&](Ticket ticket) {
      --until_poll_;
      debt.last = ticket;
    };
    if (!node->try_send_short(rank, topic, header, payload, keep)) return false;
    if (is_new) open(debt, rank);
    return true;
  }

  /// For a rank on this node. It lasts as long as the carrier. Takes the lock.
  Shortcut shortcut_to(int rank);

 private:
  /// A rank that only ever sends still serves its peers this often, besides a `Shortcut`'s posts.
  static constexpr unsigned operations_between_polls = 1024;

  /// On this node a later operation may be served while an answer is on its way, so both count.
  struct Debt {
    bool is_paid() const noexcept { return !last.is_pending() && !last_fetch.is_pending(); }

    int rank = 0;
    Ticket last;        // empty unless it is among `unpaid_`
    Ticket last_fetch;  // empty if there has been none
  };

  void open(Debt& debt, int rank);
  void set_share(int share) noexcept;

  template <class Attempt>
  Ticket issue(int rank, Ready ready, bool fetches, Attempt attempt);
  Ticket ask(const Letter& letter, const Destination& destination, Ready ready);
  template <class Done>
  void wait_until_served(Done done);
  void wait_for(const Ticket& ticket);
  void forget_served();

  AccessOrigin& origin_;
  std::atomic<int>& outstanding_;

  // Guarded by the origin's lock.
  RankMap<Debt> debts_;
  std::vector<Debt*> unpaid_;
  int share_ = 0;  // of `outstanding_`
  unsigned until_poll_ = operations_between_polls;
};

/// `Carrier::post`, with no call on the way for a short message on this node.
template <class Header>
[[gnu::always_inline]] inline void post(Context& context, int rank, Topic topic, Header header,
                                        ConstBytes payload) {
  MessageCarrier* const near = context.carrier_on_node();
  if (near != nullptr && near->try_post_short(rank, topic, header, payload)) [[likely]] {
    return;
  }
  // A copy, so that the fast path may keep the original in registers.
  const Header in_memory = header;
  context.carrier_to(rank).post({rank, topic, bytes_of(in_memory), payload});
}

}  // namespace isomer::rma

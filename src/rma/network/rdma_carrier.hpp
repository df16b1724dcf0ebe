// One context's puts and gets as UCX's, for cards that do them in hardware. The target checks
// nothing. All else goes by messages: strided transfers, memory that is not registered, peers
// without a card, and atomics, since a card's are not coherent with the target's processor.
#pragma once

#include <map>
#include <unordered_map>

#include "rma/message_carrier.hpp"
#include "rma/network/link.hpp"
#include "rma/network/registrations.hpp"

namespace isomer::rma {

class RdmaCarrier final : public Carrier {
 public:
  /// `origin` sends by `link`.
  RdmaCarrier(const Ucx& ucx, Registrations& registrations, Link& link, AccessOrigin& origin,
              std::atomic<int>& outstanding) noexcept;
  ~RdmaCarrier() override;

  void put(Place place, ConstBytes data, int rank) override;
  void get(Bytes into, Place place, int rank, Ready ready) override;
  void atomic(Place place, const Atomic& atomic, int rank, void* previous, Ready ready) override;
  void put_strided(Place first, const std::byte* source, Strides strides, int rank) override;
  void get_strided(std::byte* into, Place first, Strides strides, int rank) override;
  void post(const Letter& letter) override;
  void ask(const Letter& letter, Bytes into, Ready ready) override;
  void call_when_served(int rank, Completion& done) override;

  /// UCX's own fence does not cover messages, and blocks in newer versions anyway.
  void order() override { complete(every_rank, Depth::everything); }
  void complete(const RankFilter& selects, Depth depth) override;

 private:
  struct Remote {
    ucp_ep_h endpoint;
    std::uint64_t address;
    ucp_rkey_h key;
  };

  struct UnpackedKey {
    std::uint32_t edition = 0;
    ucp_rkey_h key = nullptr;
  };

  /// Null if the place is reached by messages.
  const RemoteKey* key_for(Place place, int rank);
  void flush(const RankFilter& selects);

  template <class Start>
  void* issue(const RemoteKey& packed, Place place, bool stays_outstanding, Start start);
  void finish(void* request, int rank);
  void abandon(void* request, int rank);

  const Ucx& ucx_;
  Registrations& registrations_;
  Link& link_;
  AccessOrigin& origin_;
  MessageCarrier messages_;
  std::atomic<int>& outstanding_;

  // Guarded by the link's lock.
  std::unordered_map<int, bool> has_card_;
  std::unordered_map<const RemoteKey*, UnpackedKey> unpacked_;
  std::map<int, std::uint64_t> unflushed_;  // each rank's last operation since its last flush
  std::uint64_t operations_ = 0;
};

}  // namespace isomer::rma

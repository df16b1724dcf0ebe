// Puts and gets as UCX's, for cards that do them in hardware. The target checks nothing.
#pragma once

#include <map>
#include <unordered_map>

#include "transport/network.hpp"
#include "transport/ucx/registrations.hpp"
#include "transport/ucx/ucx_transport.hpp"

namespace isomer::transport {

class UcxRdmaQueue final : public RdmaQueue {
 public:
  UcxRdmaQueue(const Ucx& ucx, Registrations& registrations, UcxTransport& transport) noexcept
      : ucx_(ucx),
        registrations_(registrations),
        transport_(transport),
        engine_(transport.engine()) {}
  ~UcxRdmaQueue() override;

  bool try_put(ProcessId process, symmetric::Place place, ConstBytes data) override;
  bool try_get(ProcessId process, symmetric::Place place, Bytes into, bool waits) override;
  void flush(const ProcessFilter& selects) override;
  bool is_idle() const noexcept override { return unflushed_.empty(); }

 private:
  struct UnpackedKey {
    std::uint32_t edition = 0;
    ucp_rkey_h key = nullptr;
  };

  /// Null if a card cannot reach the place.
  const RemoteKey* key_for(ProcessId process, symmetric::Place place);

  template <class Start>
  void* issue(ProcessId process, const RemoteKey& packed, symmetric::Place place,
              bool stays_outstanding, Start start);
  void finish(void* request, ProcessId process);
  void leave_running(void* request, ProcessId process);

  const Ucx& ucx_;
  Registrations& registrations_;
  UcxTransport& transport_;
  ProgressEngine& engine_;

  // Guarded by the engine's lock.
  std::unordered_map<ProcessId, bool> has_card_;
  std::unordered_map<const RemoteKey*, UnpackedKey> unpacked_;
  std::map<ProcessId, std::uint64_t> unflushed_;  // each one's last operation since its last flush
  std::uint64_t operations_ = 0;
};

}  // namespace isomer::transport

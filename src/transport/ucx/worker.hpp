// A UCX worker with its connections, which UCX calls endpoints. Its user lets one thread at a time
// in.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <list>
#include <optional>
#include <vector>

#include "job/guests.hpp"
#include "platform/descriptor.hpp"
#include "transport/ucx/tagged_receives.hpp"
#include "transport/ucx/ucx.hpp"

namespace isomer::transport {

/// Ends the job, naming `process` and the reason.
[[noreturn]] void die_of_lost_connection(ProcessId process, std::string_view reason) noexcept;

class Worker {
 public:
  /// `receive` is given each active message, from inside `progress`.
  Worker(const Ucx& ucx, std::function<void(ConstBytes)> receive);
  ~Worker();
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  std::vector<std::byte> address() const;

  /// If its connection is lost, the job ends.
  ucp_ep_h connect(ProcessId process, ConstBytes address);

  /// Closes all connections to `process` at once. It polls.
  void disconnect(ProcessId process);

  bool has_lost(ProcessId process) const noexcept;

  /// Peers are about to go, so a lost connection is no longer a fault.
  void expect_departures(bool expects) noexcept { expects_departures_ = expects; }

  /// Ends the job if a transfer has failed, unless that is expected.
  void check_transfer(ProcessId process, ucs_status_t status) const noexcept {
    if (status != UCS_OK && !expects_departures_ && !processes::excuse_loss(process))
      die_of_lost_connection(process, ucs_status_string(status));
  }

  /// One or two ranges of memory.
  using Pieces = std::array<ucp_dt_iov_t, 2>;

  /// True if `message` has left. Otherwise it is in use until `on_sent` is called with `user_data`.
  /// A short one goes as a tagged message if the peer `takes_tags`.
  bool send(ProcessId process, ucp_ep_h endpoint, bool takes_tags, const Pieces& message,
            ucp_send_nbx_callback_t on_sent, void* user_data);

  /// Says whether anything happened. Inline, since every return after a system call is
  /// mispredicted.
  [[gnu::always_inline]] bool progress() {
    const bool has_found_any = tagged_receives_ && tagged_receives_->replenish();
    return ucp_worker_progress(worker_.get()) != 0 || has_found_any;
  }

  /// Becomes readable when there is work, once `try_to_arm` has found none.
  int event_descriptor() const;
  bool try_to_arm();

 private:
  struct UcpEndpoint {
    Worker* worker;
    ProcessId process;
    ucp_ep_h endpoint = nullptr;
    bool is_lost = false;
  };

  /// UCX accepts connections at any time, on a thread of its own, and a new one would take the
  /// number of a standard stream that the program has closed. That thread serves a listener's
  /// newest handler first, so this one gets in ahead.
  class AcceptWatch {
   public:
    explicit AcceptWatch(int listener);
    ~AcceptWatch();
    AcceptWatch(const AcceptWatch&) = delete;
    AcceptWatch& operator=(const AcceptWatch&) = delete;

   private:
    Descriptor copy_;
  };

  void close(const std::list<UcpEndpoint>& connections);
  void guard_ports(HostFilter& filter, const std::vector<TcpListener>& earlier);
  static ucs_status_t on_message(void* worker, const void* header, std::size_t header_size,
                                 void* data, std::size_t size, const ucp_am_recv_param_t* details);
  static void on_error(void* connection, ucp_ep_h endpoint, ucs_status_t status);

  std::unique_ptr<ucp_worker, decltype(&ucp_worker_destroy)> worker_{nullptr, ucp_worker_destroy};
  std::function<void(ConstBytes)> receive_;
  std::optional<TaggedReceives> tagged_receives_;  // unless there is a card
  std::list<UcpEndpoint> connections_;
  std::deque<AcceptWatch> accept_watches_;
  bool expects_departures_ = false;
};

}  // namespace isomer::transport

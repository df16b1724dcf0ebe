// One endpoint's RDMA, as UCX's puts, gets and flushes. Over TCP, UCX emulates them.
#pragma once

#include <list>
#include <mutex>
#include <set>
#include <vector>

#include "transport/rdma.hpp"
#include "transport/ucx/registrations.hpp"

namespace isomer::transport {

class UcxTransport;

class UcxRdma final : public Rdma {
 public:
  UcxRdma(const Ucx& ucx, Registrations& registrations, UcxTransport& transport);

  /// Before the worker closes. What is still under way is dropped, and its callback is not called.
  void close() noexcept;

  bool is_busy() const noexcept { return !operations_.empty(); }
  Registrations& registrations() const noexcept { return registrations_; }

  bool reaches(ProcessId process) override;
  std::shared_ptr<RemoteMemory> open(ProcessId owner, const MemoryKey& key) override;
  void write(RemoteBytes to, ConstBytes data, const std::shared_ptr<Callback>& done) override;
  void read(Bytes into, RemoteBytes from, const std::shared_ptr<Callback>& done) override;
  Bytes prepare(std::size_t size) override;
  void write_prepared(RemoteBytes to) override;
  void flush(ProcessId process, const std::shared_ptr<Callback>& done) override;

 private:
  class OpenKey;

  /// Only the worker's user may destroy an unpacked key, so other threads leave theirs here.
  struct DroppedKeys {
    std::mutex mutex;
    std::vector<ucp_rkey_h> keys;
  };

  /// From its start until UCX has finished all of its requests.
  struct Operation {
    UcxRdma* rdma = nullptr;
    std::list<Operation>::iterator position;
    ProcessId process = 0;
    int requests = 0;
    std::shared_ptr<RemoteMemory> remote;
    std::shared_ptr<UcxRegistration> local;
    std::shared_ptr<Callback> done;
    std::vector<std::byte> prepared;
  };

  Operation& next_operation();
  template <class Start>
  void transfer(ConstBytes local, RemoteBytes remote, const std::shared_ptr<Callback>& done,
                Start start);
  static ucp_request_param_t parameters_for(Operation& operation) noexcept;
  static void note_request(Operation& operation, void* request);
  void leave_running(Operation& operation, const std::shared_ptr<Callback>& done);
  static void on_finished(void* request, ucs_status_t status, void* operation);

  const Ucx& ucx_;
  Registrations& registrations_;
  UcxTransport& transport_;
  std::set<ucp_rkey_h> keys_;
  std::shared_ptr<DroppedKeys> dropped_ = std::make_shared<DroppedKeys>();
  std::list<Operation> operations_;
  std::list<Operation> spares_;  // the first is the next to start
  bool is_closed_ = false;
};

}  // namespace isomer::transport

#include "transport/endpoint.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "model/tuning.hpp"
#include "progress/wait.hpp"

namespace isomer::transport {

Endpoint* main_endpoint = nullptr;

void Dispatcher::set_handler(HandlerId id, Handler handler) {
  if (std::exchange(handlers_[static_cast<std::size_t>(id)], std::move(handler))) return;
  for (const EarlyMessage& early : std::exchange(early_, {}))
    deliver(early.sender, early.id, early.bytes);
}

void Dispatcher::keep(Address sender, HandlerId id, ConstBytes message) {
  early_.push_back({sender, id, {message.begin(), message.end()}});
}

/// It owns itself.
class Endpoint::CopiedMessage final : public PendingSend {
 public:
  CopiedMessage(Endpoint& endpoint, const ActiveMessage& message)
      : endpoint_(endpoint),
        to_(message.to),
        handler_(message.handler),
        bytes_(message.header.size() + message.payload.size) {
    copy_bytes(bytes_.data(), message.header);
    message.payload.pack(bytes_.data() + message.header.size());
  }

  Step try_step() override {
    if (!endpoint_.try_send({to_, handler_, {}, ConstBytes(bytes_)})) return Step::stalled;
    abandon();
    return Step::finished;
  }

  void abandon() noexcept override { delete this; }

 private:
  Endpoint& endpoint_;
  Address to_;
  HandlerId handler_;
  std::vector<std::byte> bytes_;
};

/// Stands in a backlog until a flush is complete. It owns itself meanwhile.
class Endpoint::Gate final : public PendingSend, public Callback {
 public:
  void on_complete() override {
    is_open = true;
    if (done) done->on_complete();
  }

  Step try_step() override {
    if (!is_open) return Step::stalled;
    abandon();
    return Step::finished;
  }

  void abandon() noexcept override { const std::shared_ptr last = std::move(self); }

  bool is_open = false;
  std::shared_ptr<Callback> done;
  std::shared_ptr<Gate> self;
};

Endpoint::Endpoint(std::uint8_t index, ProgressEngine& engine)
    : index_(index), engine_(engine), shm_(index, engine, dispatcher_) {
  if (index == 0) main_endpoint = this;
  engine.add(shm_);
  engine.add(backlog_);
}

Endpoint::~Endpoint() {
  if (network_ != nullptr) engine_.remove(*network_);
  engine_.note_holding(false);
  engine_.remove(backlog_);
  engine_.remove(shm_);
  if (index_ == 0) main_endpoint = nullptr;
}

void Endpoint::attach(Transport& network, Rdma* rdma) {
  network_ = &network;
  rdma_ = rdma;
  engine_.remove(backlog_);  // it comes last, so that one poll sends what a handler has queued
  engine_.add(network);
  engine_.add(backlog_);
}

void Endpoint::order_behind_rdma(ProcessId process, std::shared_ptr<Callback> done) {
  const auto gate = std::make_shared<Gate>();
  gate->done = std::move(done);
  rdma_->flush(process, gate);
  if (gate->is_open) return;
  backlog_.push({process}, Backlog::Queue::active_messages, *gate);
  gate->self = gate;
}

void Endpoint::queue_copy(const ActiveMessage& message) {
  auto copy = std::make_unique<CopiedMessage>(*this, message);
  backlog_.push(message.to, Backlog::Queue::active_messages, *copy);
  static_cast<void>(copy.release());
  if (message.payload_released != nullptr) message.payload_released->increment();
  engine_.call_progress_thread();
}

void post(Address to, HandlerId handler, ConstBytes header, ConstBytes payload) {
  main_endpoint->post({to, handler, header, payload}, WhenFull::queue);
}

void set_handler(HandlerId id, Handler handler) {
  main_endpoint->dispatcher().set_handler(id, std::move(handler));
}

std::size_t piece_size(ProcessId process, std::size_t size) noexcept {
  if (!processes::is_local(process))
    return main_endpoint->has_rdma() ? max_network_payload : max_zero_copy_payload;
  // Short pieces let the two copies overlap, but not for ranks that take turns on a core.
  return is_oversubscribed() ? max_payload
                             : std::min(model::tuning().staged_piece(size), max_payload);
}

}  // namespace isomer::transport

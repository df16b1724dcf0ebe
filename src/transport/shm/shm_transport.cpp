#include "transport/shm/shm_transport.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "model/tuning.hpp"
#include "platform/random.hpp"
#include "progress/wait.hpp"
#include "transport/shm/control_block.hpp"
#include "transport/shm/kernel_copy.hpp"

namespace isomer::transport {
namespace {

/// A flood must not keep a waiter from looking at what it waits for.
constexpr int messages_per_poll = 32;

/// Some two microseconds, in which a process that is reading its inbox handles a message.
constexpr unsigned looks_for_a_reader = 4 * looks_for_an_answer;

/// Reading the topology takes milliseconds, and only collectives that have a tree need it.
CacheDomain own_domain(const cpu_set_t& processors) try {
  const bool has_tree =
      std::ssize(processes::local()) > model::widest_node_level && !is_oversubscribed();
  return has_tree ? domain_of(machine_topology(), processors) : CacheDomain{};
} catch (const Error&) {
  return {};
}

}  // namespace

void open_control_block() {
  static const auto mark = random_secret<std::uint64_t>();
  const char* const preloaded = std::getenv("LD_PRELOAD");
  const bool is_under_memcheck =
      preloaded != nullptr && std::strstr(preloaded, "vgpreload_memcheck") != nullptr;
  admit_kernel_copies();
  ControlBlock& own = control_block_of(processes::self());
  own.kernel = {getpid(), is_under_memcheck, mark, address_of(&mark)};
  if (sched_getaffinity(0, sizeof own.processors, &own.processors) != 0) {
    std::memset(&own.processors, 0xff, sizeof own.processors);
  }
  own.domain = own_domain(own.processors);
  own.shares_cores = is_oversubscribed();
  own.is_open.store(true, std::memory_order_release);
}

ShmTransport::ShmTransport(std::uint8_t endpoint, ProgressEngine& engine, Dispatcher& dispatcher)
    : endpoint_(endpoint),
      engine_(engine),
      dispatcher_(dispatcher),
      further_inbox_(endpoint != 0 ? arena::Block(sizeof(Inbox)) : arena::Block()),
      inbox_(endpoint != 0 ? *reinterpret_cast<Inbox*>(further_inbox_.data())
                           : control_block_of(self_).main_inbox) {
  control_block_of(self_).inbox_offsets.at(endpoint) = further_inbox_.offset();
  inbox_.size_ring(is_oversubscribed());
  head_ = inbox_.head();
  to_main_endpoints_.resize(processes::local_index_count());
  for (const ProcessId process : processes::local()) {
    if (arena::base_of(process) != nullptr) connect(process);
  }
}

void ShmTransport::connect(ProcessId process) {
  Connection& to = connection_to({process});
  ControlBlock& theirs = control_block_of(process);
  if (to.inbox == nullptr)
    to = {&theirs.main_inbox, &theirs.doorbell, process, processes::self_at(process)};
}

void ShmTransport::disconnect(ProcessId guest) {
  std::erase_if(awaited_, [&](const Connection* to) { return to->process == guest; });
  to_further_endpoints_.erase_if([&](const Connection& to) { return to.process == guest; });
  connection_to({guest}) = {};
  forget_kernels_way_to(guest);
}

ShmTransport::Connection& ShmTransport::connection_to_further(Address address) {
  Connection& to = to_further_endpoints_[address.key()];
  if (to.inbox != nullptr) return to;
  const std::size_t offset = control_block_of(address.process).inbox_offsets.at(address.endpoint);
  return to = {arena::object_at<Inbox>(address.process, offset),
               &control_block_of(address.process).doorbell, address.process,
               processes::self_at(address.process)};
}

void ShmTransport::start_awaiting(Connection& to) {
  awaited_.push_back(&to);
  to.is_awaited = true;
}

void ShmTransport::write_payload(ProcessId reader, const Payload& payload,
                                 std::byte* room) noexcept {
  write_for(reader, payload.buffer, payload.position, {room, payload.size});
  // The next piece's header is never streamed, and the fence behind its data would wait for it.
  if (payload.size > kibibyte) prefetch_for_writing(room + round_up(payload.size, cache_line));
}

bool ShmTransport::poll() {
  const Inbox::Slot* const slot = inbox_.peek(head_.position());
  if (slot != nullptr) return handle_from(slot);
  was_idle_ = true;
  return false;
}

[[gnu::noinline]] bool ShmTransport::handle_from(const Inbox::Slot* slot) {
  // After a pause, the first message may be all that the caller waits for, and looking for a second
  // costs a line's transfer.
  int left = std::exchange(was_idle_, false) ? 1 : messages_per_poll;
  do {
    const auto [sender, size, handler, senders_endpoint] = slot->header;
    if (left != 1 && size <= kibibyte) __builtin_prefetch(slot + 1);
    dispatcher_.deliver({sender, senders_endpoint}, handler,
                        {inbox_.message_at(head_.position(), size, head_), size});
    inbox_.consume(head_, size);
  } while (--left != 0 && (slot = inbox_.peek(head_.position())) != nullptr);
  return true;
}

bool ShmTransport::may_have_work() const noexcept {
  return inbox_.peek(inbox_.head().position()) != nullptr;
}

void ShmTransport::ring_slow_peers() {
  std::erase_if(awaited_, [](Connection* to) {
    to->known_head = to->inbox->head();
    to->is_awaited = to->known_head.handled < to->awaited;
    return !to->is_awaited;
  });
  if (awaited_.empty()) return void(has_unread_request_ = false);
  // A peer that is working through its inbox needs no ring: its progress thread would take its
  // core.
  const auto is_reading = [this](const Connection* to) {
    return to->process == self_ || to->inbox->handled().has_reached(to->known_head.handled + 1);
  };
  if (!is_oversubscribed()) {
    watch([&] { return std::ranges::all_of(awaited_, is_reading); }, looks_for_a_reader);
  }
  for (const Connection* const to : awaited_) {
    if (!is_reading(to)) ring(to->process);
  }
}

}  // namespace isomer::transport

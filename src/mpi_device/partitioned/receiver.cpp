#include "mpi_device/partitioned/receiver.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "mpi_device/partitioned/slice.hpp"
#include "symmetric_heap/shared_place.hpp"
#include "transport/endpoint.hpp"
#include "util/immortal.hpp"

namespace isomer::device::partitioned {
namespace {

// Guarded by the progress lock.
Immortal<std::unordered_map<std::uint64_t, Receiver*>> receivers;  // by number
std::uint64_t last_receiver = 0;

[[noreturn]] void refuse_partitions_from(ProcessId sender) {
  isomer::fail("refused partitions from rank {} that were not asked for", sender);
}

}  // namespace

/// It owns itself, until it has arrived.
class Receiver::PulledRun final : public Callback {
 public:
  PulledRun(Receiver& receiver, const Notice& notice) noexcept
      : receiver_(receiver),
        notice_(notice),
        slice_(receiver.into_, notice.position, notice.size) {}

  void pull(ConstBytes announcement) {
    rma::pull(receiver_.sender_, announcement, slice_.buffer(), *this);
  }

  void on_complete() override {
    receiver_.count_in(notice_);
    delete this;
  }

 private:
  Receiver& receiver_;
  Notice notice_;
  Slice slice_;
};

Receiver::Receiver(ProcessId sender, const Key& pattern, const layout::Buffer& into, int partitions)
    : sender_(sender),
      pattern_(pattern),
      into_(into),
      partition_size_(into.size / static_cast<std::size_t>(partitions)),
      missing_(static_cast<std::size_t>(partitions)) {
  Invitation invitation{.context = pattern.context, .size = into.size, .tag = pattern.tag};
  if (into.is_contiguous() && into.size != 0 && processes::is_local(sender)) {
    const std::optional shared = find_shared(into.origin, into.size);
    invitation.is_shared = shared ? 1 : 0;
    invitation.shared = shared.value_or(symmetric::Place{});
    invitation.address = address_of(into.origin);
  }
  const ProgressGuard guard;
  invitation.number = number_ = ++last_receiver;
  receivers->emplace(number_, this);
  if (into.is_contiguous() && into.size > transport::max_payload) try_expose();
  invitation.region = region_;
  transport::post({sender}, transport::HandlerId::partitioned, bytes_of(invitation));
}

Receiver::~Receiver() {
  const ProgressGuard guard;
  stop_exposing();
  receivers->erase(number_);
}

void Receiver::forget_all() noexcept {
  for (const auto& [number, receiver] : std::exchange(*receivers, {})) receiver->stop_exposing();
}

/// If no region is left, notices carry the data.
void Receiver::try_expose() try { region_ = rma::expose(*this); } catch (const Error&) {
  region_ = 0;
}

void Receiver::stop_exposing() noexcept {
  if (region_ != 0) rma::withdraw(std::exchange(region_, 0));
}

std::byte* Receiver::resolve(std::uint64_t offset, std::size_t size) noexcept {
  return is_under_way_ && fits(offset, size, into_.size) ? into_.origin + offset : nullptr;
}

OffsetRange Receiver::registrable_around(std::uint64_t /*offset*/) const noexcept {
  return {0, is_under_way_ ? into_.size : 0};
}

void Receiver::on_refused(ProcessId origin) { refuse_partitions_from(origin); }

const Receive& Receiver::start() {
  const ProgressGuard guard;
  // Relaxed: the program orders its tests after this call, and the lock orders the handlers.
  for (std::atomic<std::size_t>& bytes : missing_)
    bytes.store(std::max<std::size_t>(partition_size_, 1), std::memory_order_relaxed);
  partitions_ended_ = 0;
  is_under_way_ = true;
  transport::post({sender_}, transport::HandlerId::partitioned,
                  bytes_of(Clearance{Kind::clearance, number_}));
  return round_.emplace(pattern_, into_);
}

bool Receiver::expects(const Notice& notice, ConstBytes payload) const noexcept {
  if (!is_under_way_ || (notice.size != 0 && !fits(notice.position, notice.size, into_.size)))
    return false;
  if (notice.kind == Kind::offered)
    return rma::is_announcement(payload) && rma::size_offered(payload) == notice.size;
  return payload.size() == (notice.kind == Kind::carried ? notice.size : 0);
}

void Receiver::on_notice(ProcessId sender, const Notice& notice, ConstBytes payload) {
  const auto found = receivers->find(notice.number);
  if (found == receivers->end()) refuse_partitions_from(sender);
  Receiver& receiver = *found->second;
  if (receiver.sender_ != sender || !receiver.expects(notice, payload))
    refuse_partitions_from(sender);
  if (notice.kind == Kind::offered) return (new PulledRun(receiver, notice))->pull(payload);
  if (!payload.empty()) transport::read_written(receiver.into_, notice.position, payload);
  receiver.count_in(notice);
}

/// The two sides' partitions need not end at the same bytes.
void Receiver::count_in(const Notice& notice) {
  const std::size_t end = notice.position + notice.size;
  for (std::size_t position = notice.position; position != end;) {
    std::atomic<std::size_t>& missing = missing_[position / partition_size_];
    const std::size_t share =
        std::min(end - position, partition_size_ - position % partition_size_);
    // Release: pairs with `has_arrived`. The lock makes this the only writer.
    missing.store(missing.load(std::memory_order_relaxed) - share, std::memory_order_release);
    position += share;
  }
  partitions_ended_ += notice.partitions_ended;
  if (partitions_ended_ != notice.all_partitions) return;

  if (notice.whole_size < into_.size || into_.size == 0) {
    // Nothing more will come for them. Release: as above.
    for (std::atomic<std::size_t>& missing : missing_) missing.store(0, std::memory_order_release);
  }
  is_under_way_ = false;
  Receive& round = *round_;  // NOLINT(bugprone-unchecked-optional-access): it is under way
  round.stage = Receive::Stage::matched;
  round.match = {pattern_.source, pattern_.tag, notice.whole_size};
  round.signature = notice.signature;
  round.complete();
}

}  // namespace isomer::device::partitioned

// A context's contiguous puts and gets in a job that uses RDMA: which of them go that way, and by
// which keys.
#include <algorithm>

#include "model/tuning.hpp"
#include "progress/wait.hpp"
#include "rma/context.hpp"
#include "rma/keys.hpp"

namespace isomer::rma {
namespace {

using statistics::Path;

/// UCX would queue any number.
constexpr std::uint64_t most_unfinished = 4096;

/// Every wait polls an engine that has callbacks to come.
class CountedCallback final : public Callback {
 public:
  CountedCallback(ProgressEngine& engine, Callback& done) noexcept : engine_(engine), done_(done) {
    engine.count_callbacks(1);
  }

  void on_complete() override {
    engine_.count_callbacks(-1);
    done_.on_complete();
  }

 private:
  ProgressEngine& engine_;
  Callback& done_;
};

}  // namespace

/// Messages keep their order by themselves, so what is short goes as one where RDMA would have to
/// wait for a round trip.
bool Context::choose_rdma(State& own, ProcessId process, std::size_t size, Next next) {
  const bool is_short = size < model::tuning().shortest_rdma_with_round_trip;
  const bool keys_expire = window_keys_ != nullptr && window_keys_->may_expire();
  if (size == 0 || (is_short && (next == Next::signal || keys_expire))) return false;
  {
    const BiasedLock::Guard guard(own.engine.lock);
    if (own.rdma->rdma_to(process) == nullptr) return false;
    if (!own.rdma->is_fenced(process, own.by_process[process].last)) return true;
  }
  if (!is_short) complete(only(process));
  return !is_short;
}

/// The access lies in one chunk.
RdmaStream::Key Context::key_for(State& own, Remote start, std::size_t size) {
  {
    const BiasedLock::Guard guard(own.engine.lock);
    if (const RdmaStream::Key* const known = own.rdma->find_key(start.process, start.place))
      return *known;
  }
  const bool lasts = window_keys_ == nullptr || !window_keys_->may_expire();
  const bool is_shared = window_keys_ != nullptr && lasts;
  const ProcessName owner = processes::name_of(start.process);
  const auto chunk = static_cast<std::uint32_t>(start.place.offset / chunk_size);
  std::optional key = is_shared ? window_keys_->find(owner, chunk) : std::nullopt;
  if (!key) {
    ask(start.process, transport::HandlerId::rma_request,
        bytes_of(BlocksRequest{RequestKind::key, start.place, {size}}), {},
        writable_bytes_of(key.emplace()), Ready::on_return);
    if (is_shared) window_keys_->add(owner, chunk, *key);
  }
  const BiasedLock::Guard guard(own.engine.lock);
  RdmaStream::Key opened =
      *key ? own.rdma->rdma_to(start.process)->open(start.process, *key) : nullptr;
  if (lasts) own.rdma->keep_key(start.process, start.place, opened);
  return opened;
}

/// Says whether a card reaches the range, which lies in one chunk.
bool Context::try_rdma(State& own, Direction direction, Remote start, Bytes local, bool waits) {
  const RdmaStream::Key key = key_for(own, start, local.size());
  if (!key) return false;
  const auto own_end = waits ? std::make_shared<CountingCallback>() : nullptr;
  const auto try_start = [&] {
    const BiasedLock::Guard guard(own.engine.lock);
    RdmaStream& stream = *own.rdma;
    if (stream.unfinished() >= most_unfinished) return false;
    const transport::RemoteBytes remote{key, start.place.offset % chunk_size};
    const std::shared_ptr<Callback> done = waits ? own_end : stream.count_unfinished();
    transport::Rdma& rdma = *stream.rdma_to(start.process);
    direction == Direction::put ? rdma.write(remote, local, done) : rdma.read(local, remote, done);
    if (waits && direction == Direction::get) return true;
    stream.note_started(start.process);
    set_share(own, std::max(own.share, has_operations + (waits ? 0 : has_values_to_come)));
    return true;
  };
  if (!try_start()) wait_until(try_start, {}, own.engine);
  if (waits) wait_for({own_end.get(), 1});
  return true;
}

Path Context::transfer(Direction direction, Remote start, Bytes local, bool waits, Next next) {
  const auto by_messages = [&](Remote at, Bytes part) {
    direction == Direction::put
        ? put_by_messages(at, part)
        : get_by_messages(part, at, waits ? Ready::on_return : Ready::after_quiet);
  };
  State& own = state();
  Path path = message_path(start.process);
  if (!own.rdma || !choose_rdma(own, start.process, local.size(), next)) {
    by_messages(start, local);
    return path;
  }
  for (Remote at = start; !local.empty();) {
    const Bytes part =
        local.first(std::min(local.size(), chunk_size - at.place.offset % chunk_size));
    try_rdma(own, direction, at, part, waits) ? void(path = Path::rdma) : by_messages(at, part);
    at.place.offset += part.size();
    local = local.subspan(part.size());
  }
  return path;
}

/// Where no message is outstanding, a flush tells as much as an answer would.
bool Context::try_call_after_flush(State& own, ProcessId process, Callback& done) {
  const BiasedLock::Guard guard(own.engine.lock);
  transport::Rdma* const rdma = own.rdma->rdma_to(process);
  if (rdma == nullptr || !own.by_process[process].is_complete()) return false;
  rdma->flush(process, std::make_shared<CountedCallback>(own.engine, done));
  return true;
}

void Context::order_all_messages_behind(const ProcessFilter& selects) {
  State* const own = state_.load(std::memory_order_acquire);
  if (own == nullptr || !own->rdma) return;
  const BiasedLock::Guard guard(own->engine.lock);
  own->rdma->hold_messages_to(selects);
}

}  // namespace isomer::rma

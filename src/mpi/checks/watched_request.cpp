#include "mpi/checks/watched_request.hpp"

#include <list>
#include <mutex>
#include <utility>
#include <vector>

#include "diagnostics/call_site.hpp"
#include "layout/checksum.hpp"
#include "matching/context_facts.hpp"
#include "mpi/requests/wrapped_request.hpp"
#include "rma/source_watch.hpp"
#include "util/error.hpp"
#include "util/object_pool.hpp"

namespace isomer::mpi {
namespace {

constexpr std::size_t most_leaks_named = 10;

struct BufferWatch {
  std::string what;  // "MPI_Isend to rank 1 with tag 5 on MPI_COMM_WORLD"
  std::vector<layout::Buffer> sources{};
  Ref<const Datatype> source_type{};
  Ref<const Datatype> received_type{};
  Ref<const Communicator> communicator{};
  const char* function = nullptr;
};

class WatchedRequest;

struct Holdings {
  std::mutex mutex;
  std::list<const WatchedRequest*> requests;  // the oldest first
  ObjectPool<WatchedRequest> rooms;           // so that a stale handle still points at our memory
};

/// Never destroyed, since exit handlers may still complete requests.
Holdings& holdings() {
  static auto* const only = new Holdings;
  return *only;
}

class WatchedRequest final : public WrappedRequest {
 public:
  WatchedRequest(MPI_Request real, BufferWatch watch)
      : WrappedRequest(real), watch_(std::move(watch)) {
    if (is_active()) before_start();
    const std::lock_guard guard(holdings().mutex);
    entry_ = holdings().requests.insert(holdings().requests.end(), this);
  }

  static void* operator new(std::size_t /*size*/) {
    const std::lock_guard guard(holdings().mutex);
    return holdings().rooms.take();
  }

  static void operator delete(void* room) noexcept {
    const std::lock_guard guard(holdings().mutex);
    holdings().rooms.give_back(room);
  }

  const std::string& what() const noexcept { return watch_.what; }
  std::string origin() const { return remark_on_call("begun", caller_); }

  void abandon() override {
    real().abandon();
    delete this;
  }

 private:
  ~WatchedRequest() override {
    const std::lock_guard guard(holdings().mutex);
    holdings().requests.erase(entry_);
  }

  void before_start() override {
    for (const layout::Buffer& source : watch_.sources) checksums_.emplace_back(source);
  }

  /// Once the program has been told of completion, the sources are its own again.
  void on_completion() const override {
    for (const layout::Checksum& checksum : std::exchange(checksums_, {})) {
      if (const auto complaint = rma::complaint_about(checksum, what(), caller_))
        die(current_call().name, *complaint);
    }
    if (const device::Receive* const receive = real().reception();
        receive && watch_.received_type) {
      check_stamp(*receive, *watch_.received_type, *watch_.communicator, watch_.function, caller_);
    }
  }

  BufferWatch watch_;
  std::uintptr_t caller_ = current_call().caller;
  mutable std::vector<layout::Checksum> checksums_;
  std::list<const WatchedRequest*>::iterator entry_;
};

std::string describe_transfer(const char* function, const char* direction, int rank,
                              const device::Key& key) {
  const std::string peer = rank == MPI_PROC_NULL    ? "MPI_PROC_NULL"
                           : rank == MPI_ANY_SOURCE ? "any rank"
                                                    : fmt::format("rank {}", rank);
  return fmt::format("{} {} {} with {} on {}", call_of(function), direction, peer,
                     key.tag == MPI_ANY_TAG ? "any tag" : fmt::format("tag {}", key.tag),
                     facts_of_context(key.context, 0).name);
}

BufferWatch watch_of(const device::Outgoing& out, MPI_Datatype type, const char* function) {
  BufferWatch watch{describe_transfer(function, "to", out.receiver, out.envelope)};
  if (out.receiver != MPI_PROC_NULL) watch.sources = {out.data};
  watch.source_type = owner_of_layout(out.data, type);
  return watch;
}

MPI_Request wrap_receive(MPI_Request request, BufferWatch watch, const Incoming& in,
                         const char* function) {
  if (in.into.size != 0) watch.received_type = Ref<const Datatype>(datatype_of(in.type));
  watch.communicator = Ref<const Communicator>(in.communicator);
  watch.function = function;
  return (new WatchedRequest(request, std::move(watch)))->handle();
}

}  // namespace

MPI_Request watch_send(MPI_Request request, const device::Outgoing& out, MPI_Datatype type,
                       const char* function) {
  return (new WatchedRequest(request, watch_of(out, type, function)))->handle();
}

MPI_Request watch_receive(MPI_Request request, const Incoming& in, const char* function) {
  const int source = in.pattern.source;
  const int rank = in.communicator.has_peer(source) ? in.communicator.process_of(source) : source;
  return wrap_receive(request, {describe_transfer(function, "from", rank, in.pattern)}, in,
                      function);
}

MPI_Request watch_exchange(MPI_Request request, const device::Outgoing& out, MPI_Datatype type,
                           const Incoming& in, const char* function) {
  BufferWatch watch = watch_of(out, type, function);
  if (out.data.origin == in.into.origin) watch.sources.clear();  // it is replaced
  return wrap_receive(request, std::move(watch), in, function);
}

MPI_Request watch_collective(MPI_Request request, const Communicator& communicator,
                             std::span<const layout::Buffer> sources) {
  BufferWatch watch{current_call().name + " on " + facts_of_context(communicator.context(), 0).name,
                    {sources.begin(), sources.end()}};
  return (new WatchedRequest(request, std::move(watch)))->handle();
}

MPI_Request watch_one_sided(MPI_Request request) {
  return (new WatchedRequest(request, {current_call().name}))->handle();
}

void warn_of_leaked_requests() {
  const std::lock_guard guard(holdings().mutex);
  const std::size_t leaks = holdings().requests.size();
  for (std::size_t named = 0; const WatchedRequest* const request : holdings().requests) {
    if (named++ == most_leaks_named) {
      return report("MPI_Finalize",
                    fmt::format("{} more requests were leaked", leaks - most_leaks_named));
    }
    report("MPI_Finalize",
           fmt::format("the request of {} was never {}{}", request->what(),
                       request->is_active() ? "completed" : "freed", request->origin()));
  }
}

}  // namespace isomer::mpi

// Partitioned sends and receives.
#include <optional>
#include <vector>

#include "mpi/calls/call.hpp"
#include "mpi/checks/watched_request.hpp"
#include "mpi/info/info.hpp"
#include "mpi/point_to_point/transfer.hpp"
#include "mpi/requests/partitioned_request.hpp"
#include "mpi_device/partitioned/receiver.hpp"
#include "mpi_device/partitioned/sender.hpp"

namespace isomer::mpi {
namespace {

using PartitionRange = device::partitioned::Range;

class PartitionedSend final : public PartitionedRequest {
 public:
  static constexpr Side own_side = Side::send;
  static constexpr const char* maker = "MPI_Psend_init";

  PartitionedSend(const device::Outgoing& message, int partitions, MPI_Datatype type, MPI_Comm comm)
      : PartitionedRequest(own_side, partitions, communicator_of(comm),
                           owner_of_layout(message.data, type)) {
    if (message.receiver != MPI_PROC_NULL) sender_.emplace(message, partitions);
  }

  void start() override { sender_ ? watch(&sender_->start()) : settle(); }

  /// A send to MPI_PROC_NULL is complete from its start, so it may be inactive again by now.
  void mark_ready(std::span<const PartitionRange> ranges) {
    if (!sender_) return;
    if (!is_active()) fail_on(communicator(), MPI_ERR_REQUEST, "the request has not been started");
    if (const std::optional<int> repeated = sender_->mark_ready(ranges)) {
      fail_on(communicator(), MPI_ERR_ARG,
              "partition {} is marked ready for the second time since the request was started",
              *repeated);
    }
  }

 private:
  void report_operation(MPI_Status* status) const override { set_status(status); }

  std::optional<device::partitioned::Sender> sender_;
};

class PartitionedReceive final : public PartitionedRequest {
 public:
  static constexpr Side own_side = Side::receive;
  static constexpr const char* maker = "MPI_Precv_init";

  PartitionedReceive(const Incoming& message, int partitions)
      : PartitionedRequest(own_side, partitions, message.communicator,
                           owner_of_layout(message.into, message.type)) {
    if (message.is_from_nobody()) return;
    receiver_.emplace(communicator().process_of(message.pattern.source), message.pattern,
                      message.into, partitions);
  }

  void start() override {
    if (!receiver_) return settle({MPI_PROC_NULL, MPI_ANY_TAG});
    round_ = &receiver_->start();
    watch(round_);
  }

  bool has_arrived(int partition) const {
    if (!receiver_ || !is_active() || receiver_->has_arrived(partition)) return true;
    poll_once();
    return receiver_->has_arrived(partition);
  }

  const device::Receive* reception() const noexcept override { return round_; }

 private:
  /// The standard wants equal sizes. A shorter message does no harm, so only checks refuse it.
  void report_operation(MPI_Status* status) const override {
    report_receive(communicator(), *round_, status);
    if (checks::enabled && round_->match.size != round_->into.size) {
      fail_on(communicator(), MPI_ERR_COUNT,
              "the partitioned send from rank {} has {} bytes, but its receive has {}",
              round_->match.source, round_->match.size, round_->into.size);
    }
  }

  std::optional<device::partitioned::Receiver> receiver_;
  const device::Receive* round_ = nullptr;
};

MPI_Count count_of_all(int partitions, MPI_Count count) {
  if (partitions <= 0) fail(MPI_ERR_ARG, "partitions {} is not positive", partitions);
  MPI_Count all = 0;
  if (__builtin_mul_overflow(checked_count(count), partitions, &all))
    fail(MPI_ERR_COUNT, "{} partitions of {} elements do not fit in memory", partitions, count);
  return all;
}

MPI_Request make_partitioned_send(device::Outgoing message, int partitions, MPI_Datatype type,
                                  MPI_Comm comm, const char* function = __builtin_FUNCTION()) {
  MPI_Request request = (new PartitionedSend(message, partitions, type, comm))->handle();
  message.data = {};  // the program fills it after the start, so there is nothing to watch
  return checks::enabled ? watch_send(request, message, type, function) : request;
}

MPI_Request make_partitioned_receive(const Incoming& message, int partitions,
                                     const char* function = __builtin_FUNCTION()) {
  if (message.pattern.source == MPI_ANY_SOURCE)
    fail(MPI_ERR_RANK, "the source of a partitioned receive cannot be MPI_ANY_SOURCE");
  if (message.pattern.tag == MPI_ANY_TAG)
    fail(MPI_ERR_TAG, "the tag of a partitioned receive cannot be MPI_ANY_TAG");
  MPI_Request request = (new PartitionedReceive(message, partitions))->handle();
  return checks::enabled ? watch_receive(request, message, function) : request;
}

template <class Final>
Final& partitioned_of(MPI_Request handle) {
  PartitionedRequest* const request = Request::of(handle).partitioned();
  if (request == nullptr) fail(MPI_ERR_REQUEST, "the request was not made by {}", Final::maker);
  if (request->side() != Final::own_side)
    fail_on(request->communicator(), MPI_ERR_REQUEST, "the request was not made by {}",
            Final::maker);
  return static_cast<Final&>(*request);
}

void mark_range(MPI_Request handle, int low, int high) {
  auto& request = partitioned_of<PartitionedSend>(handle);
  const PartitionRange range{request.checked_partition(low), request.checked_partition(high) + 1};
  if (low > high) {
    fail_on(request.communicator(), MPI_ERR_ARG, "partition_low {} is above partition_high {}", low,
            high);
  }
  request.mark_ready({&range, 1});
}

void mark_list(MPI_Request handle, int length, const int* partitions) {
  auto& request = partitioned_of<PartitionedSend>(handle);
  if (length < 0) fail_on(request.communicator(), MPI_ERR_ARG, "length {} is negative", length);
  if (length == 0) return;
  if (partitions == nullptr)
    fail_on(request.communicator(), MPI_ERR_ARG, "array_of_partitions is a null pointer");
  std::vector<PartitionRange> ranges;
  for (const int partition : std::span(partitions, static_cast<std::size_t>(length))) {
    request.checked_partition(partition);
    if (ranges.empty() || ranges.back().end != partition) ranges.push_back({partition, partition});
    ++ranges.back().end;
  }
  request.mark_ready(ranges);
}

bool partition_has_arrived(MPI_Request handle, int partition) {
  if (handle == MPI_REQUEST_NULL) return true;
  const auto& request = partitioned_of<PartitionedReceive>(handle);
  return request.has_arrived(request.checked_partition(partition));
}

}  // namespace

ISOMER_MPI_CALL(Psend_init,
                (const void* buf, int partitions, MPI_Count count, MPI_Datatype type, int dest,
                 int tag, MPI_Comm comm, MPI_Info info, MPI_Request* request),
                comm, {
                  MPI_Request& handle = required(request, "request");
                  check_hints(info);
                  handle = make_partitioned_send(
                      outgoing(buf, count_of_all(partitions, count), type, dest, tag, comm),
                      partitions, type, comm);
                })

ISOMER_MPI_CALL(Precv_init,
                (void* buf, int partitions, MPI_Count count, MPI_Datatype type, int source, int tag,
                 MPI_Comm comm, MPI_Info info, MPI_Request* request),
                comm, {
                  MPI_Request& handle = required(request, "request");
                  check_hints(info);
                  handle = make_partitioned_receive(
                      incoming(buf, count_of_all(partitions, count), type, source, tag, comm),
                      partitions);
                })

ISOMER_MPI_CALL(Pready, (int partition, MPI_Request request), no_handle,
                { mark_range(request, partition, partition); })

ISOMER_MPI_CALL(Pready_range, (int low, int high, MPI_Request request), no_handle,
                { mark_range(request, low, high); })

ISOMER_MPI_CALL(Pready_list, (int length, const int partitions[], MPI_Request request), no_handle,
                { mark_list(request, length, partitions); })

ISOMER_MPI_CALL(Parrived, (MPI_Request request, int partition, int* flag), no_handle, {
  int& has_arrived = required(flag, "flag");
  has_arrived = partition_has_arrived(request, partition) ? 1 : 0;
})

}  // namespace isomer::mpi

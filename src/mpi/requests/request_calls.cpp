// The calls that start, complete, cancel and free requests.
#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/requests/completion.hpp"
#include "mpi/requests/partitioned_request.hpp"
#include "mpi/requests/persistent_request.hpp"
#include "mpi/requests/status.hpp"

namespace isomer::mpi {
namespace {

/// Constant handles come only with `Patience::peek`, which writes none.
Requests request_list(const MPI_Request* first, int count) {
  return required_array(const_cast<MPI_Request*>(first), count, "array_of_requests");
}

void test_one(MPI_Request& handle, int* flag, MPI_Status* status, Patience patience) {
  int index = 0;
  complete_any({&handle, 1}, index, required(flag, "flag"), status, patience);
}

void test_all(Requests requests, int* flag, MPI_Status* statuses, Patience patience) {
  required(flag, "flag") = 1;  // it stays set if a request has failed
  if (!complete_all(requests, statuses, patience)) *flag = 0;
}

void test_any(Requests requests, int* index, int* flag, MPI_Status* status, Patience patience) {
  complete_any(requests, required(index, "index"), required(flag, "flag"), status, patience);
}

void test_some(Requests requests, int* count, int* indices, MPI_Status* statuses,
               Patience patience) {
  complete_some(requests, required(count, "outcount"),
                required_array(indices, std::ssize(requests), "array_of_indices"), statuses,
                patience);
}

[[gnu::always_inline]] inline void start_persistent(MPI_Request handle) {
  Request& request = Request::of(handle);
  if (request.is_active()) {
    fail(MPI_ERR_REQUEST,
         "the request is not persistent, or no wait or test has completed it "
         "since it was last started");
  }
  request.start();
}

}  // namespace

ISOMER_MPI_CALL(Wait, (MPI_Request * request, MPI_Status* status), no_handle, {
  MPI_Request& handle = required(request, "request");
  if (handle == MPI_REQUEST_NULL) [[unlikely]] {
    finish_nothing(status);
  } else if (Request& awaited = Request::of(handle);
             !PersistentRequest::try_finish_settled(awaited, status)) {
    awaited.wait_and_finish(handle, status);
  }
})

ISOMER_MPI_CALL(Waitall, (int count, MPI_Request requests[], MPI_Status* statuses), no_handle,
                { complete_all(request_list(requests, count), statuses, Patience::wait); })

ISOMER_MPI_CALL(Waitany, (int count, MPI_Request requests[], int* index, MPI_Status* status),
                no_handle, {
                  int flag = 0;
                  test_any(request_list(requests, count), index, &flag, status, Patience::wait);
                })

ISOMER_MPI_CALL(
    Waitsome,
    (int count, MPI_Request requests[], int* outcount, int indices[], MPI_Status* statuses),
    no_handle,
    { test_some(request_list(requests, count), outcount, indices, statuses, Patience::wait); })

ISOMER_MPI_CALL(Test, (MPI_Request * request, int* flag, MPI_Status* status), no_handle,
                { test_one(required(request, "request"), flag, status, Patience::test); })

ISOMER_MPI_CALL(Testall, (int count, MPI_Request requests[], int* flag, MPI_Status* statuses),
                no_handle,
                { test_all(request_list(requests, count), flag, statuses, Patience::test); })

ISOMER_MPI_CALL(Testany,
                (int count, MPI_Request requests[], int* index, int* flag, MPI_Status* status),
                no_handle,
                { test_any(request_list(requests, count), index, flag, status, Patience::test); })

ISOMER_MPI_CALL(
    Testsome,
    (int count, MPI_Request requests[], int* outcount, int indices[], MPI_Status* statuses),
    no_handle,
    { test_some(request_list(requests, count), outcount, indices, statuses, Patience::test); })

ISOMER_MPI_CALL(Request_get_status, (MPI_Request request, int* flag, MPI_Status* status), no_handle,
                { test_one(request, flag, status, Patience::peek); })

ISOMER_MPI_CALL(Request_get_status_all,
                (int count, const MPI_Request requests[], int* flag, MPI_Status* statuses),
                no_handle,
                { test_all(request_list(requests, count), flag, statuses, Patience::peek); })

ISOMER_MPI_CALL(Request_get_status_any,
                (int count, const MPI_Request requests[], int* index, int* flag,
                 MPI_Status* status),
                no_handle,
                { test_any(request_list(requests, count), index, flag, status, Patience::peek); })

ISOMER_MPI_CALL(
    Request_get_status_some,
    (int count, const MPI_Request requests[], int* outcount, int indices[], MPI_Status* statuses),
    no_handle,
    { test_some(request_list(requests, count), outcount, indices, statuses, Patience::peek); })

ISOMER_MPI_CALL(Cancel, (MPI_Request * request), no_handle,
                { Request::of(required(request, "request")).cancel(); })

ISOMER_MPI_CALL(Request_free, (MPI_Request * request), no_handle, {
  Request& freed = Request::of(required(request, "request"));
  if (const PartitionedRequest* const partitioned = freed.partitioned())
    partitioned->refuse_if_under_way("freed");
  *request = MPI_REQUEST_NULL;
  freed.abandon();
})

ISOMER_MPI_CALL(Start, (MPI_Request * request), no_handle,
                { start_persistent(required(request, "request")); })

ISOMER_MPI_CALL(Startall, (int count, MPI_Request requests[]), no_handle, {
  for (MPI_Request handle : request_list(requests, count)) start_persistent(handle);
})

}  // namespace isomer::mpi

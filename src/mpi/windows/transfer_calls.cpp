// Put, get and the accumulates, with and without a request.
#include "checks/leniency.hpp"
#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/checks/watched_request.hpp"
#include "mpi/requests/request.hpp"
#include "mpi/windows/delayed.hpp"
#include "mpi/windows/transfer.hpp"
#include "mpi_device/windows/operations.hpp"
#include "strict/enabled.hpp"

namespace isomer::mpi {
namespace {

/// Complete when the values that were asked of a rank have come.
class FetchRequest final : public Request, public Callback {
 public:
  FetchRequest() noexcept : Request(&arrival_) {}

  void on_complete() override { arrival_.complete(); }
  void report(MPI_Status* status) const override { set_status(status); }
  void release() noexcept override { delete this; }

 private:
  device::Operation arrival_;
};

/// `transfer(window)` gives the context by which a result is still on its way from `rank`, or null.
template <class Transfer>
void with_request(MPI_Win win, int rank, MPI_Request* request, Transfer transfer) {
  Window& window = window_of(win);
  MPI_Request& handle = required(request, "request");
  if (checks::enabled && rank != MPI_PROC_NULL && !window.epochs.is_passive())
    checks::tolerate("a one-sided call with a request is made while this rank holds no lock");
  if (rma::Context* const context = transfer(window)) {
    auto* const fetch = new FetchRequest;
    strict::enabled ? delay_completion(window, rank, *fetch)
                    : context->call_when_handled(window.memory.process_of(rank), *fetch);
    handle = fetch->handle();
  } else {
    handle = ready_send->handle();
  }
  if (checks::enabled) handle = watch_one_sided(handle);
}

}  // namespace

#define ISOMER_TARGET int rank, MPI_Aint at, Count target_count, MPI_Datatype target_type
#define ISOMER_RESULT void *result, Count result_count, MPI_Datatype result_type

ISOMER_MPI_TWINS(Put,
                 (const void* data, Count count, MPI_Datatype type, ISOMER_TARGET, MPI_Win win),
                 win, {
                   Window& window = window_of(win);
                   std::size_t size = 0;
                   if (std::byte* const mapped =
                           try_map_plain(window, {data, count, type},
                                         {rank, at, target_count, target_type}, size)) {
                     rma::put({mapped}, bytes_at(data, size));
                   } else {
                     put(window, {data, count, type}, {rank, at, target_count, target_type});
                   }
                 })

ISOMER_MPI_TWINS(Get, (void* into, Count count, MPI_Datatype type, ISOMER_TARGET, MPI_Win win), win,
                 {
                   Window& window = window_of(win);
                   std::size_t size = 0;
                   if (std::byte* const mapped =
                           try_map_plain(window, {into, count, type},
                                         {rank, at, target_count, target_type}, size)) {
                     rma::get(bytes_at(into, size), {mapped});
                   } else {
                     get(window, {into, count, type}, {rank, at, target_count, target_type});
                   }
                 })

ISOMER_MPI_TWINS(Accumulate,
                 (const void* data, Count count, MPI_Datatype type, ISOMER_TARGET, MPI_Op op,
                  MPI_Win win),
                 win, {
                   accumulate(window_of(win), {data, count, type}, nullptr,
                              {rank, at, target_count, target_type}, op);
                 })

ISOMER_MPI_TWINS(Get_accumulate,
                 (const void* data, Count count, MPI_Datatype type, ISOMER_RESULT, ISOMER_TARGET,
                  MPI_Op op, MPI_Win win),
                 win, {
                   const OriginData previous{result, result_count, result_type};
                   accumulate(window_of(win), {data, count, type}, &previous,
                              {rank, at, target_count, target_type}, op);
                 })

ISOMER_MPI_CALL(Fetch_and_op,
                (const void* value, void* result, MPI_Datatype type, int rank, MPI_Aint at,
                 MPI_Op op, MPI_Win win),
                win, {
                  Window& window = window_of(win);
                  if (!try_fetch_and_reduce(window, value, result, {rank, at, 1, type}, op)) {
                    const OriginData previous{result, 1, type};
                    accumulate(window, {value, 1, type}, &previous, {rank, at, 1, type}, op);
                  }
                })

ISOMER_MPI_CALL(Compare_and_swap,
                (const void* value, const void* expected, void* result, MPI_Datatype type, int rank,
                 MPI_Aint at, MPI_Win win),
                win, {
                  compare_and_swap(window_of(win), value, expected, result, {rank, at, 1, type});
                })

ISOMER_MPI_TWINS(
    Rput,
    (const void* data, Count count, MPI_Datatype type, ISOMER_TARGET, MPI_Win win,
     MPI_Request* request),
    win, {
      with_request(win, rank, request, [&](Window& window) {
        put(window, {data, count, type}, {rank, at, target_count, target_type}, Form::with_request);
        return static_cast<rma::Context*>(nullptr);
      });
    })

ISOMER_MPI_TWINS(Rget,
                 (void* into, Count count, MPI_Datatype type, ISOMER_TARGET, MPI_Win win,
                  MPI_Request* request),
                 win, {
                   with_request(win, rank, request, [&](Window& window) {
                     const bool is_pending =
                         get(window, {into, count, type}, {rank, at, target_count, target_type}, {},
                             Form::with_request);
                     return is_pending ? &window.memory.contexts().of_this_thread() : nullptr;
                   });
                 })

ISOMER_MPI_TWINS(Raccumulate,
                 (const void* data, Count count, MPI_Datatype type, ISOMER_TARGET, MPI_Op op,
                  MPI_Win win, MPI_Request* request),
                 win, {
                   with_request(win, rank, request, [&](Window& window) {
                     accumulate(window, {data, count, type}, nullptr,
                                {rank, at, target_count, target_type}, op, Form::with_request);
                     return static_cast<rma::Context*>(nullptr);
                   });
                 })

ISOMER_MPI_TWINS(Rget_accumulate,
                 (const void* data, Count count, MPI_Datatype type, ISOMER_RESULT, ISOMER_TARGET,
                  MPI_Op op, MPI_Win win, MPI_Request* request),
                 win, {
                   const OriginData previous{result, result_count, result_type};
                   with_request(win, rank, request, [&](Window& window) {
                     const bool is_pending =
                         accumulate(window, {data, count, type}, &previous,
                                    {rank, at, target_count, target_type}, op, Form::with_request);
                     return is_pending ? &window.memory.contexts().ordered() : nullptr;
                   });
                 })

#undef ISOMER_RESULT
#undef ISOMER_TARGET

}  // namespace isomer::mpi

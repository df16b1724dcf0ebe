// The three forms of a collective: blocking, non-blocking and persistent.
#pragma once

#include <mpi.h>

#include <memory>
#include <span>
#include <utility>

#include "checks/enabled.hpp"
#include "collectives/blocking.hpp"
#include "layout/buffer.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/collectives/collective_request.hpp"
#include "mpi/communicators/communicator.hpp"
#include "strict/enabled.hpp"

/// Defines all forms of a collective and their _c twins. `parameters` are those before the
/// communicator. The blocking form first tries `plain_form`, which sees the communicator as
/// `among`, unless checks are enabled. The body sees a `CollectiveCall` as `call`, and only hands
/// its arguments on.
#define ISOMER_MPI_COLLECTIVE(name, nonblocking_name, parameters, plain_form, ...)               \
  ISOMER_MPI_TWINS(name, (ISOMER_MPI_LIST parameters, MPI_Comm comm), comm, {                    \
    Communicator& among = communicator_of(comm);                                                 \
    if (checks::enabled || !(plain_form)) {                                                      \
      const CollectiveCall call(among);                                                          \
      __VA_ARGS__;                                                                               \
    }                                                                                            \
  })                                                                                             \
  ISOMER_MPI_TWINS(nonblocking_name,                                                             \
                   (ISOMER_MPI_LIST parameters, MPI_Comm comm, MPI_Request * request), comm, {   \
                     const CollectiveCall call(comm, request);                                   \
                     __VA_ARGS__;                                                                \
                   })                                                                            \
  ISOMER_MPI_TWINS(                                                                              \
      name##_init,                                                                               \
      (ISOMER_MPI_LIST parameters, MPI_Comm comm, MPI_Info info, MPI_Request * request), comm, { \
        const CollectiveCall call(comm, info, request);                                          \
        __VA_ARGS__;                                                                             \
      })

#define ISOMER_MPI_LIST(...) __VA_ARGS__

namespace isomer::mpi {

/// For a collective whose blocking form always takes the general way.
constexpr bool no_plain_form = false;

class CollectiveCall {
 public:
  /// Blocking, non-blocking and persistent.
  explicit CollectiveCall(Communicator& comm) noexcept : comm_(&comm) {}
  CollectiveCall(MPI_Comm comm, MPI_Request* request);
  CollectiveCall(MPI_Comm comm, MPI_Info info, MPI_Request* request);

  Communicator& communicator() const noexcept { return *comm_; }

  /// Runs the collective to its end, or gives the program a request for it. `Decoded` has
  /// `sources()`, and an overload of `add_steps`.
  template <class Decoded>
  void carry_out(Decoded&& decoded) const {
    if (request_ == nullptr) {
      return run_blocking(comm_->group(), [&](const collectives::Call& call) {
        if (strict::enabled) add_meeting(call);
        add_steps(call, *comm_, decoded);
      });
    }
    struct Keeper final : CollectiveRequest {
      Keeper(Communicator& comm, Life life, Decoded& given)
          : CollectiveRequest(comm, life), kept(std::move(given)) {}
      Decoded kept;
    };
    auto request = std::make_unique<Keeper>(*comm_, life_, decoded);
    if (strict::enabled) add_meeting(request->call());
    add_steps(request->call(), *comm_, request->kept);
    const std::span sources = request->kept.sources();
    hand_out(*request.release(), sources);
  }

 private:
  using Life = CollectiveRequest::Life;

  /// No member goes on until all have begun the collective.
  void add_meeting(const collectives::Call& call) const;

  void hand_out(CollectiveRequest& request, std::span<const layout::Buffer> sources) const;

  Communicator* comm_;
  MPI_Request* request_ = nullptr;  // null if it blocks
  Life life_ = Life::once;
};

}  // namespace isomer::mpi

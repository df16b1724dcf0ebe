// A communicator: who takes part, and the contexts that keep its messages apart from all others.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <memory>
#include <string>

#include "collectives/group.hpp"
#include "mpi/attributes/attributes.hpp"
#include "mpi/communicators/context.hpp"
#include "mpi/errors/handler.hpp"
#include "mpi/info/hints.hpp"
#include "mpi/sessions/session.hpp"

namespace isomer::mpi {

class SendBuffer;
class Topology;

class Communicator final : public HandlerOwner {
 public:
  using Handle = MPI_Comm;
  static constexpr Kind kind = Kind::communicator;

  struct Members {
    RankList local;     // processes, this one among them
    RankList remote{};  // empty unless it is an intercommunicator
  };

  /// It cannot communicate until `identify`, unless it is predefined.
  explicit Communicator(Members members, Handle predefined = nullptr);
  ~Communicator() override;
  void identify(ContextId context);

  Handle handle() const noexcept { return static_cast<Handle>(untyped_handle()); }

  /// The source of any message but the program's own is its sender's process id.
  ContextId context(Traffic traffic = Traffic::program) const noexcept {
    return context_ + static_cast<ContextId>(traffic);
  }

  int rank() const noexcept { return group_.own_index(); }
  int size() const noexcept { return group_.size(); }
  collectives::Group& group() noexcept { return group_; }

  /// Process ids, by rank.
  const RankList& local_ranks() const noexcept { return group_.ranks(); }
  const RankList& remote_ranks() const noexcept { return remote_; }

  /// Peers are whom a source or destination names: the remote group if there is one.
  bool is_inter() const noexcept { return !remote_.empty(); }
  const RankList& peers() const noexcept { return peers_; }
  int peer_count() const noexcept { return peers_.size(); }
  ProcessId process_of(int peer) const noexcept { return peers_[peer]; }

  /// False for MPI_PROC_NULL and MPI_ANY_SOURCE too, so one compare guards a fast path.
  bool has_peer(int rank) const noexcept {
    return static_cast<unsigned>(rank) < static_cast<unsigned>(peer_count());
  }

  /// These return `rank`. Both allow MPI_PROC_NULL, and a source may be MPI_ANY_SOURCE.
  int checked_destination(int rank) const {
    if (!has_peer(rank) && rank != MPI_PROC_NULL) fail_rank(MPI_ERR_RANK, "destination", rank);
    return rank;
  }
  int checked_source(int rank) const {
    if (!has_peer(rank) && rank != MPI_ANY_SOURCE && rank != MPI_PROC_NULL) {
      fail_rank(MPI_ERR_RANK, "source", rank);
    }
    return rank;
  }
  int checked_root(int rank) const {
    if (!has_peer(rank)) fail_rank(MPI_ERR_ROOT, "root", rank);
    return rank;
  }

  const std::string& name() const noexcept { return name_; }
  void set_name(std::string name) noexcept { name_ = std::move(name); }

  Attributes& attributes() noexcept { return attributes_; }

  Hints& hints() noexcept { return hints_; }

  /// Null if it has none.
  const std::shared_ptr<const Topology>& topology() const noexcept { return topology_; }
  void set_topology(std::shared_ptr<const Topology> topology) noexcept {
    topology_ = std::move(topology);
  }

  /// The session that it derives from. Empty if it derives from MPI_Init.
  const Ref<Session>& session() const noexcept { return session_; }
  void set_session(Ref<Session> session) noexcept { session_ = std::move(session); }

  /// From here on, to lose a member of another job is no fault.
  void disconnect() {
    group_.disconnect();
    remote_guests_ = {remote_, processes::Hold::Kind::name};
  }

  /// For buffered sends. Null while none is attached.
  std::shared_ptr<SendBuffer>& send_buffer() noexcept { return send_buffer_; }

 private:
  [[noreturn, gnu::cold]] void fail_rank(int error_class, const char* role, int rank) const;

  ContextId context_;
  RankList peers_;
  collectives::Group group_;
  RankList remote_;
  std::string name_;
  std::shared_ptr<SendBuffer> send_buffer_;
  Attributes attributes_;
  Hints hints_;
  std::shared_ptr<const Topology> topology_;
  Ref<Session> session_;
  processes::Hold remote_guests_;
};

/// These exist between MPI_Init and MPI_Finalize.
[[gnu::visibility("hidden")]] extern Communicator* world_communicator;
[[gnu::visibility("hidden")]] extern Communicator* self_communicator;

/// MPI_COMM_WORLD while that exists, so that one comparison finds it. Otherwise it is no handle.
[[gnu::visibility("hidden")]] extern const void* live_world_handle;

void create_predefined_communicators();
void destroy_predefined_communicators() noexcept;

/// Null if `handle` is not valid.
[[gnu::always_inline]] inline Communicator* find_communicator(MPI_Comm handle) noexcept {
  if (handle == MPI_COMM_WORLD) return world_communicator;
  if (handle == MPI_COMM_SELF) return self_communicator;
  return Object::behind<Communicator>(handle);
}

[[noreturn, gnu::cold]] void fail_communicator(MPI_Comm handle);

[[gnu::always_inline]] inline Communicator& communicator_of(MPI_Comm handle) {
  if (handle == live_world_handle) [[likely]] {
    return *world_communicator;
  }
  Communicator* const communicator = find_communicator(handle);
  if (communicator == nullptr) fail_communicator(handle);
  return *communicator;
}

}  // namespace isomer::mpi

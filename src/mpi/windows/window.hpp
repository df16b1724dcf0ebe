// What an MPI_Win stands for.
#pragma once

#include <mpi.h>

#include <memory>
#include <string>

#include "mpi/attributes/attributes.hpp"
#include "mpi/communicators/communicator.hpp"
#include "mpi/errors/failure.hpp"
#include "mpi/info/hints.hpp"
#include "mpi_device/windows/epochs.hpp"
#include "symmetric_heap/allocation.hpp"

namespace isomer::mpi {

/// What the members settle before they make a window.
struct WindowPlan {
  int flavor;
  Ref<Communicator> communicator;
  device::LocalPart part{};
  bool has_two_level_locks = true;
  Hints hints{};
  std::unique_ptr<Allocation> allocation{};  // what this rank allocated for it
  Mapping first_members_segment{};           // if that one allocated for all, and outside its arena

  /// The communicator's own group serves, unless another thread might be using that.
  std::unique_ptr<collectives::Group> separate_group{};
};

class Window final : public HandlerOwner {
  WindowPlan plan_;  // outlives the members below

 public:
  using Handle = MPI_Win;
  static constexpr Kind kind = Kind::window;

  /// Collective.
  explicit Window(WindowPlan plan);

  Handle handle() const noexcept { return static_cast<Handle>(untyped_handle()); }
  std::string_view label() const noexcept override { return memory.label; }
  int flavor() const noexcept { return plan_.flavor; }
  collectives::Group& group() const noexcept {
    return plan_.separate_group ? *plan_.separate_group : plan_.communicator->group();
  }
  const Ref<Session>& session() const noexcept { return plan_.communicator->session(); }
  Hints& hints() noexcept { return plan_.hints; }

  /// A barrier of its members, which reports show under its name.
  void meet() const;

  /// Returns `rank`, which may be MPI_PROC_NULL.
  int checked_rank(int rank) const {
    if ((rank < 0 || rank >= memory.member_count()) && rank != MPI_PROC_NULL) fail_rank(rank);
    return rank;
  }

  /// The rank in the window of a process. Fails if it has none.
  int member_for(ProcessId process) const;

  bool allows_locks() const noexcept { return !plan_.hints.no_locks; }

  /// For the predefined attributes; nothing for any other key.
  std::optional<void*> predefined_attribute(int key) noexcept;

  device::Window memory;
  device::Epochs epochs;
  Attributes attributes;
  std::string name;

 private:
  [[noreturn, gnu::cold]] void fail_rank(int rank) const;

  MPI_Aint size_;
  int unit_;
  int model_ = MPI_WIN_UNIFIED;
};

[[noreturn, gnu::cold]] void fail_window(MPI_Win handle);

[[gnu::always_inline]] inline Window& window_of(MPI_Win handle) {
  Window* const window = Object::behind<Window>(handle);
  if (window == nullptr) fail_window(handle);
  return *window;
}

}  // namespace isomer::mpi

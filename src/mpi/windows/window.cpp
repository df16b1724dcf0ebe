#include "mpi/windows/window.hpp"

#include <algorithm>
#include <vector>

#include "collectives/blocking.hpp"
#include "matching/context_facts.hpp"
#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/errors/boundary.hpp"
#include "mpi/info/info.hpp"
#include "mpi/windows/transfer.hpp"
#include "mpi_device/windows/misuse.hpp"

namespace isomer::mpi {
namespace {

/// A node keeps the table once, in its first member's arena.
device::TargetTable share_target_info(collectives::Group& group, const device::TargetInfo& own) {
  device::reduction_named = reduction_for_accumulate;  // before any peer can know of the window
  struct Entry {
    device::TargetInfo info;
    std::size_t table;  // from the first member of each node
  };
  const auto size = static_cast<std::size_t>(group.size());
  const collectives::Peers local = group.topology().local();
  const bool spans_nodes = group.topology().spans_nodes();
  const bool keeps = local.own == 0;
  const Entry entry{
      own, keeps ? arena::CommonBlock::make(device::TargetTable::block_size_for(size, spans_nodes),
                                            local.size())
                 : 0};
  std::vector<Entry> entries(size);
  collectives::allgather(group, bytes_of(entry), entries.data());

  auto block =
      std::make_unique<arena::CommonBlock>(local[0], entries[group.ranks().find(local[0])].table);
  if (keeps) std::ranges::transform(entries, block->data<device::TargetInfo>(), &Entry::info);
  collectives::barrier(group);
  return {std::move(block), size, spans_nodes};
}

int class_of_misuse(device::Misuse::Kind kind) noexcept {
  switch (kind) {
    case device::Misuse::Kind::range: return MPI_ERR_RMA_RANGE;
    case device::Misuse::Kind::synchronization: return MPI_ERR_RMA_SYNC;
    case device::Misuse::Kind::attachment: return MPI_ERR_RMA_ATTACH;
  }
  return MPI_ERR_INTERN;
}

}  // namespace

Window::Window(WindowPlan plan)
    : HandlerOwner(kind, nullptr),
      plan_(std::move(plan)),
      memory({group().ranks(), group().own_index(), group().name().context}, plan_.part,
             [this](const device::TargetInfo& own) { return share_target_info(group(), own); }),
      epochs(memory, plan_.has_two_level_locks),
      size_(static_cast<MPI_Aint>(plan_.part.memory.value_or(Bytes{}).size())),
      unit_(count_or_undefined<int>(plan_.part.unit)) {}

void Window::meet() const {
  if (memory.label.empty()) return collectives::barrier(group());
  const BorrowedContext named(group().name().context, memory.label);
  collectives::barrier(group());
}

void Window::fail_rank(int rank) const {
  fail(MPI_ERR_RANK, "rank {} is out of range: the window has ranks 0 to {}", rank,
       memory.member_count() - 1);
}

int Window::member_for(ProcessId process) const {
  const int member = memory.members().processes.find(process);
  if (member < 0) {
    fail(MPI_ERR_GROUP, "{} is in the group but not in the window", processes::label_of(process));
  }
  return member;
}

std::optional<void*> Window::predefined_attribute(int key) noexcept {
  switch (key) {
    case MPI_WIN_BASE: return plan_.part.memory.value_or(Bytes{}).data();
    case MPI_WIN_SIZE: return &size_;
    case MPI_WIN_DISP_UNIT: return &unit_;
    case MPI_WIN_CREATE_FLAVOR: return &plan_.flavor;
    case MPI_WIN_MODEL: return &model_;
    default: return std::nullopt;
  }
}

void fail_window(MPI_Win handle) {
  fail_handle({MPI_ERR_WIN, "window", "MPI_WIN_NULL"}, handle, MPI_WIN_NULL);
}

int handle_error(const char* call, MPI_Win win, const std::exception& error) {
  const Window* const window =
      current_phase == Phase::running ? Object::behind<Window>(win) : nullptr;
  const auto* const misuse = dynamic_cast<const device::Misuse*>(&error);
  if (misuse == nullptr) return deliver(call, window, error);
  return deliver(call, window, Failure(class_of_misuse(misuse->kind()), error.what(), {}));
}

}  // namespace isomer::mpi

#include "mpi/windows/memory.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include "job/job.hpp"
#include "platform/unix_socket.hpp"
#include "symmetric_heap/shared_place.hpp"

namespace isomer::mpi {
namespace {

/// Collective: if `step` fails on any rank, all give back what they hold, and fail.
template <class Step>
void on_all_or_none(WindowPlan& plan, Step step) {
  std::optional<std::string> complaint;
  try {
    step();
  } catch (const Error& error) {
    complaint = error.what();
  }
  std::array has_room{!complaint};
  keep_if_unanimous(*plan.communicator, has_room);
  if (has_room[0]) return;
  plan.allocation.reset();
  collectives::barrier(plan.communicator->group());  // or a smaller try would be refused too
  fail(MPI_ERR_NO_MEM, "{}", complaint.value_or("another rank has no room for the window"));
}

void allocate_part(WindowPlan& plan, std::size_t size, std::size_t alignment) {
  using enum Allocation::Use;
  // Long copies are a quarter faster between buffers that both start on a page.
  if (size >= 16 * page_size()) alignment = std::max(alignment, page_size());
  plan.allocation = std::make_unique<Allocation>(
      size, alignment, plan.flavor == MPI_WIN_FLAVOR_SHARED ? shared_window : window);
}

/// How the others reach what the first member has allocated for all.
struct Whole {
  std::optional<symmetric::Place> place;  // in its arena, or else
  Invitation invitation;                  // where it hands out the segment
};

/// Collective. The first member has `listener`. Returns where its segment is mapped here.
std::byte* share_segment(WindowPlan& plan, std::optional<UnixListener>& listener,
                         const Invitation& invitation, std::size_t alignment) {
  const std::array<std::byte, 1> word{};
  send_held_messages();  // the calls below block
  on_all_or_none(plan, [&] {
    if (listener) {
      const std::array descriptor{plan.allocation->own_segment()->descriptor()};
      for (int left = plan.communicator->group().size() - 1; left != 0; --left) {
        listener->accept().send(word, descriptor);
      }
      return;
    }
    auto heard = word;
    auto descriptors = or_die("MPI_Win_allocate_shared", [&] {
      return UnixConnection(invitation, job::rank()).receive(heard);
    });
    plan.first_members_segment = Segment(std::move(descriptors.at(0))).map(alignment);
  });
  return listener ? plan.allocation->bytes().data() : plan.first_members_segment.start();
}

/// The parts follow each other, so the first member allocates them all.
void allocate_side_by_side(WindowPlan& plan, std::size_t size, std::size_t alignment) {
  collectives::Group& group = plan.communicator->group();
  std::vector<std::size_t> sizes(group.ranks().size());
  collectives::allgather(group, bytes_of(size), sizes.data());
  const auto saturating_sum = [](std::size_t sum, std::size_t part) {
    return std::min(sum + part, SIZE_MAX / 2);
  };
  const std::size_t total =
      std::accumulate(sizes.begin(), sizes.end(), std::size_t{0}, saturating_sum);

  Whole whole{};
  std::optional<UnixListener> listener;
  on_all_or_none(plan, [&] {
    // The others' empty allocations keep the arenas mapped if the window outlives MPI.
    allocate_part(plan, group.own_index() == 0 ? total : 0, alignment);
    if (group.own_index() != 0) return;
    whole.place = find_shared(plan.allocation->bytes().data(), total);
    if (!whole.place) whole.invitation = listener.emplace().invitation();
  });
  collectives::broadcast(group, writable_bytes_of(whole), 0);

  const std::size_t before =
      std::accumulate(sizes.begin(), sizes.begin() + group.own_index(), std::size_t{0});
  plan.part.host = 0;
  if (!whole.place) plan.part.segment = share_segment(plan, listener, whole.invitation, alignment);
  plan.part.shared =
      advanced(whole.place.value_or(symmetric::Place{}), static_cast<std::ptrdiff_t>(before));
  plan.part.memory = Bytes(plan.part.map(*plan.part.shared, size, group.rank_of(0)), size);
}

}  // namespace

void set_own_memory(WindowPlan& plan, Bytes memory) {
  plan.part.memory = memory;
  plan.part.shared = find_shared(memory.data(), memory.size());
}

void allocate_window_memory(WindowPlan& plan, std::size_t size) {
  const std::size_t alignment = plan.hints.alignment();
  const bool is_shared = plan.flavor == MPI_WIN_FLAVOR_SHARED;
  if (is_shared && !plan.hints.alloc_shared_noncontig)
    return allocate_side_by_side(plan, size, alignment);
  on_all_or_none(plan, [&] { allocate_part(plan, size, alignment); });
  std::array is_in_arena{plan.allocation->own_segment() == nullptr};
  if (is_shared) keep_if_unanimous(*plan.communicator, is_in_arena);
  if (is_shared && !is_in_arena[0]) {
    plan.allocation.reset();
    return allocate_side_by_side(plan, size, alignment);
  }
  // Programs know an empty part among scattered ones by its null address.
  set_own_memory(plan, is_shared && size == 0 ? Bytes{} : plan.allocation->bytes());
}

}  // namespace isomer::mpi

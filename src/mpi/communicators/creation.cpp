#include "mpi/communicators/creation.hpp"

#include <algorithm>

#include "mpi/checks/collective_arguments.hpp"
#include "mpi/communicators/agreement.hpp"
#include "mpi/errors/failure.hpp"

namespace isomer::mpi {
namespace {

/// Every rank offers a context, since it cannot know whether it will come first.
struct SplitWish {
  int colour;
  int key;
  ContextId offer;
};

/// The indices of the wishes for `colour`, in the new group's order.
std::vector<std::size_t> chosen_by(std::span<const SplitWish> wishes, int colour) {
  std::vector<std::size_t> chosen;
  for (std::size_t index = 0; index < wishes.size(); ++index) {
    if (wishes[index].colour == colour) chosen.push_back(index);
  }
  std::ranges::sort(chosen, {},
                    [&](std::size_t index) { return std::pair(wishes[index].key, index); });
  return chosen;
}

std::vector<int> ranks_at(const std::vector<int>& ranks, std::span<const std::size_t> indices) {
  std::vector<int> picked;
  picked.reserve(indices.size());
  for (const std::size_t index : indices) picked.push_back(ranks[index]);
  return picked;
}

void require_subset(const Communicator& parent, const Group& group) {
  const auto shared = std::ranges::count_if(
      parent.local_ranks(), [&group](int rank) { return group.find(rank) != MPI_UNDEFINED; });
  if (shared != group.size()) {
    fail(MPI_ERR_GROUP, "{} of the group's {} ranks are not in the communicator",
         group.size() - shared, group.size());
  }
}

Ref<Communicator> agree_on(const Communicator& parent, const Courier& courier,
                           Communicator::Members members) {
  Ref<Communicator> child = make_child(parent, std::move(members));
  Agreement(courier, *child).wait();
  return child;
}

}  // namespace

Communicator& intracommunicator_of(MPI_Comm handle) {
  Communicator& communicator = communicator_of(handle);
  if (communicator.is_inter()) fail(MPI_ERR_COMM, "this call takes no intercommunicator");
  return communicator;
}

Ref<Communicator> make_child(const Communicator& parent, Communicator::Members members) {
  Ref<Communicator> child = make_object<Communicator>(std::move(members));
  child->set_error_handler(*parent.error_handler());
  return child;
}

Ref<Communicator> duplicate(Communicator& parent) {
  if (checks::enabled) announce::call(parent);
  Ref<Communicator> child =
      agree_on(parent, Courier(parent), {parent.local_ranks(), parent.remote_ranks()});
  child->set_topology(parent.topology());
  return child;
}

Ref<Communicator> split(Communicator& parent, int colour, int key) {
  const std::vector wishes = gather_records(parent, SplitWish{colour, key, new_context()});
  if (colour == MPI_UNDEFINED) return {};
  const std::span local_wishes = std::span(wishes).first(parent.local_ranks().size());
  const std::span remote_wishes = std::span(wishes).subspan(local_wishes.size());
  const std::vector local = chosen_by(local_wishes, colour);
  const std::vector remote = chosen_by(remote_wishes, colour);
  if (parent.is_inter() && remote.empty()) return {};

  ContextId agreed = local_wishes[local.front()].offer;
  if (parent.is_inter()) agreed = std::min(agreed, remote_wishes[remote.front()].offer);
  Ref<Communicator> child = make_child(
      parent, {ranks_at(parent.local_ranks(), local), ranks_at(parent.remote_ranks(), remote)});
  child->identify(agreed);
  return child;
}

Ref<Communicator> create_subset(Communicator& parent, const Group& group) {
  require_subset(parent, group);
  const bool is_member = group.rank() != MPI_UNDEFINED;
  if (parent.is_inter()) return split(parent, is_member ? 0 : MPI_UNDEFINED, group.rank());
  if (checks::enabled) announce::call(parent);
  const Courier courier(parent);  // outsiders take the tag too
  return is_member ? agree_on(parent, courier, {group.ranks()}) : Ref<Communicator>();
}

Ref<Communicator> create_among(Communicator& parent, const Group& group, int tag) {
  require_subset(parent, group);
  if (group.rank() == MPI_UNDEFINED) return {};
  return agree_on(parent, Courier(parent, Traffic::create_group, tag), {group.ranks()});
}

}  // namespace isomer::mpi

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
std::vector<int> chosen_by(std::span<const SplitWish> wishes, int colour) {
  std::vector<int> chosen;
  for (int index = 0; index < std::ssize(wishes); ++index) {
    if (wishes[index].colour == colour) chosen.push_back(index);
  }
  std::ranges::sort(chosen, {}, [&](int index) { return std::pair(wishes[index].key, index); });
  return chosen;
}

void require_subset(const Communicator& parent, const Group& group) {
  const auto shared = std::ranges::count_if(
      group.ranks(), [&](int rank) { return parent.local_ranks().contains(rank); });
  if (shared != group.size()) {
    fail(MPI_ERR_GROUP, "{} of the group's {} ranks are not in the communicator",
         group.size() - shared, group.size());
  }
}

Ref<Communicator> agree_on(const Communicator& parent, Envelope envelope,
                           Communicator::Members members) {
  Ref<Communicator> child = make_child(parent, std::move(members));
  agree_on_context(envelope, *child);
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
  child->set_session(parent.session());
  return child;
}

Ref<Communicator> duplicate(Communicator& parent) {
  if (checks::enabled) announce::call(parent);
  Ref<Communicator> child =
      agree_on(parent, parent.group().name(), {parent.local_ranks(), parent.remote_ranks()});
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
      parent, {parent.local_ranks().select(local), parent.remote_ranks().select(remote)});
  child->identify(agreed);
  return child;
}

Ref<Communicator> create_subset(Communicator& parent, const Group& group) {
  require_subset(parent, group);
  const bool is_member = group.rank() != MPI_UNDEFINED;
  if (parent.is_inter()) return split(parent, is_member ? 0 : MPI_UNDEFINED, group.rank());
  if (checks::enabled) announce::call(parent);
  return is_member ? agree_on(parent, parent.group().name(), {group.ranks()}) : Ref<Communicator>();
}

Ref<Communicator> create_among(Communicator& parent, const Group& group, int tag) {
  require_subset(parent, group);
  if (group.rank() == MPI_UNDEFINED) return {};
  return agree_on(parent, {parent.context(Traffic::create_group), tag}, {group.ranks()});
}

}  // namespace isomer::mpi

#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/groups/group.hpp"

namespace isomer::mpi {
namespace {

using RankRange = int[3];  // first, last and stride

int process_in(const Group& group, MPI_Count rank) {
  if (rank < 0 || rank >= group.size()) {
    fail(MPI_ERR_RANK, "rank {} is out of range: the group has {} ranks", rank, group.size());
  }
  return group.ranks()[static_cast<int>(rank)];
}

template <class T>
std::span<T> listed_members(T* first, int n, const char* name) {
  if (n < 0) fail(MPI_ERR_ARG, "n {} is negative", n);
  return required_array(first, n, name);
}

/// Some of a group's ranks, each named once.
class ChosenMembers {
 public:
  ChosenMembers(MPI_Group group, std::span<const int> ranks) : ChosenMembers(group) {
    for (const int rank : ranks) add(rank);
  }
  ChosenMembers(MPI_Group group, std::span<RankRange> ranges) : ChosenMembers(group) {
    for (const auto& [first, last, stride] : ranges) add_range(first, last, stride);
  }

  const std::vector<int>& included() const noexcept { return included_; }

  std::vector<int> excluded() const {
    std::vector<int> rest;
    for (int rank = 0; rank < group_.size(); ++rank) {
      if (!is_named_[rank]) rest.push_back(group_.ranks()[rank]);
    }
    return rest;
  }

 private:
  explicit ChosenMembers(MPI_Group group)
      : group_(group_of(group)), is_named_(group_.ranks().size()) {}

  void add(MPI_Count rank) {
    included_.push_back(process_in(group_, rank));
    const auto index = static_cast<std::size_t>(rank);
    if (is_named_[index]) fail(MPI_ERR_RANK, "rank {} is named twice", rank);
    is_named_[index] = true;
  }

  void add_range(MPI_Count first, MPI_Count last, MPI_Count stride) {
    if (stride == 0 || (stride > 0 ? last < first : last > first)) {
      fail(MPI_ERR_ARG, "stride {} does not lead from rank {} to rank {}", stride, first, last);
    }
    for (MPI_Count step = 0; step <= (last - first) / stride; ++step) add(first + step * stride);
  }

  const Group& group_;
  std::vector<bool> is_named_;
  std::vector<int> included_;
};

enum class Keep : bool { others, shared };

std::vector<int> sifted(const Group& group, Keep keep, const Group& sieve) {
  std::vector<int> ranks = group.ranks().expanded();
  std::erase_if(ranks, [&](int rank) {
    return (sieve.find(rank) != MPI_UNDEFINED) != (keep == Keep::shared);
  });
  return ranks;
}

RankList united(const Group& first, const Group& second) {
  return first.ranks().followed_by(sifted(second, Keep::others, first));
}

void store_group(MPI_Group* made, MPI_Group source, RankList ranks) {
  MPI_Group& given = required(made, "newgroup");
  given = give_group(std::move(ranks), group_of(source).session());
}

void translate_ranks(const Group& from, std::span<const int> ranks, const Group& to,
                     std::span<int> translated) {
  for (std::size_t index = 0; index < ranks.size(); ++index) {
    const int rank = ranks[index];
    translated[index] = rank == MPI_PROC_NULL ? rank : to.find(process_in(from, rank));
  }
}

}  // namespace

ISOMER_MPI_CALL(Group_size, (MPI_Group group, int* size), group,
                { required(size, "size") = group_of(group).size(); })

ISOMER_MPI_CALL(Group_rank, (MPI_Group group, int* rank), group,
                { required(rank, "rank") = group_of(group).rank(); })

ISOMER_MPI_CALL(Group_translate_ranks,
                (MPI_Group from, int n, const int* ranks, MPI_Group to, int* translated), from, {
                  translate_ranks(group_of(from), listed_members(ranks, n, "ranks1"), group_of(to),
                                  listed_members(translated, n, "ranks2"));
                })

ISOMER_MPI_CALL(Group_compare, (MPI_Group first, MPI_Group second, int* result), first, {
  required(result, "result") = compare_ranks(group_of(first).ranks(), group_of(second).ranks());
})

ISOMER_MPI_CALL(Group_union, (MPI_Group first, MPI_Group second, MPI_Group* made), first, {
  store_group(made, first != MPI_GROUP_EMPTY ? first : second,
              united(group_of(first), group_of(second)));
})

ISOMER_MPI_CALL(Group_intersection, (MPI_Group first, MPI_Group second, MPI_Group* made), first, {
  store_group(made, first, sifted(group_of(first), Keep::shared, group_of(second)));
})

ISOMER_MPI_CALL(Group_difference, (MPI_Group first, MPI_Group second, MPI_Group* made), first, {
  store_group(made, first, sifted(group_of(first), Keep::others, group_of(second)));
})

ISOMER_MPI_CALL(Group_incl, (MPI_Group group, int n, const int* ranks, MPI_Group* made), group, {
  store_group(made, group, ChosenMembers(group, listed_members(ranks, n, "ranks")).included());
})

ISOMER_MPI_CALL(Group_excl, (MPI_Group group, int n, const int* ranks, MPI_Group* made), group, {
  store_group(made, group, ChosenMembers(group, listed_members(ranks, n, "ranks")).excluded());
})

ISOMER_MPI_CALL(Group_range_incl, (MPI_Group group, int n, RankRange* ranges, MPI_Group* made),
                group, {
                  store_group(made, group,
                              ChosenMembers(group, listed_members(ranges, n, "ranges")).included());
                })

ISOMER_MPI_CALL(Group_range_excl, (MPI_Group group, int n, RankRange* ranges, MPI_Group* made),
                group, {
                  store_group(made, group,
                              ChosenMembers(group, listed_members(ranges, n, "ranges")).excluded());
                })

ISOMER_MPI_CALL(Group_free, (MPI_Group * group), no_handle, {
  group_of(required(group, "group")).drop_handle();
  *group = MPI_GROUP_NULL;
})

}  // namespace isomer::mpi

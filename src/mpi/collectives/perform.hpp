// The general way of each collective, in any form: decodes its arguments, puts them before
// the checks, and carries it out.
#pragma once

#include "collectives/collectives.hpp"
#include "mpi/collectives/collective_call.hpp"
#include "mpi/collectives/movements.hpp"
#include "mpi/collectives/reductions.hpp"

namespace isomer::mpi::perform {

void barrier(const CollectiveCall& call);
void broadcast(const CollectiveCall& call, const Elements& data, int root);
void gather(const CollectiveCall& call, const Elements& own, const PartArguments& all, int root);
void scatter(const CollectiveCall& call, const PartArguments& all, const Elements& own, int root);
void allgather(const CollectiveCall& call, const Elements& own, const PartArguments& all);
void alltoall(const CollectiveCall& call, const PartArguments& send, const PartArguments& receive);

void allreduce(const CollectiveCall& call, const ReduceArguments& given);
void reduce(const CollectiveCall& call, const ReduceArguments& given, int root);
void scan(const CollectiveCall& call, const ReduceArguments& given, collectives::Scan kind);
void reduce_scatter(const CollectiveCall& call, const ReduceArguments& given);
void reduce_scatter(const CollectiveCall& call, const ReduceArguments& given, Numbers counts);

}  // namespace isomer::mpi::perform

#include "mpi/collectives/perform.hpp"
#include "mpi/collectives/plain.hpp"

namespace isomer::mpi {

ISOMER_MPI_COLLECTIVE(Allreduce, Iallreduce,
                      (const void* terms, void* result, Count count, MPI_Datatype type, MPI_Op op),
                      plain::allreduce(among, {terms, result, count, type, op}),
                      perform::allreduce(call, {terms, result, count, type, op}))

ISOMER_MPI_COLLECTIVE(Reduce, Ireduce,
                      (const void* terms, void* result, Count count, MPI_Datatype type, MPI_Op op,
                       int root),
                      plain::reduce(among, {terms, result, count, type, op}, root),
                      perform::reduce(call, {terms, result, count, type, op}, root))

ISOMER_MPI_COLLECTIVE(Scan, Iscan,
                      (const void* terms, void* result, Count count, MPI_Datatype type, MPI_Op op),
                      no_plain_form,
                      perform::scan(call, {terms, result, count, type, op},
                                    collectives::Scan::inclusive))

ISOMER_MPI_COLLECTIVE(Exscan, Iexscan,
                      (const void* terms, void* result, Count count, MPI_Datatype type, MPI_Op op),
                      no_plain_form,
                      perform::scan(call, {terms, result, count, type, op},
                                    collectives::Scan::exclusive))

ISOMER_MPI_COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block,
                      (const void* terms, void* result, Count count, MPI_Datatype type, MPI_Op op),
                      no_plain_form,
                      perform::reduce_scatter(call, {terms, result, count, type, op}))

ISOMER_MPI_COLLECTIVE(Reduce_scatter, Ireduce_scatter,
                      (const void* terms, void* result, const Count* counts, MPI_Datatype type,
                       MPI_Op op),
                      no_plain_form,
                      perform::reduce_scatter(call, {terms, result, 0, type, op}, counts))

ISOMER_MPI_TWINS(Reduce_local,
                 (const void* terms, void* result, Count count, MPI_Datatype type, MPI_Op op),
                 no_handle, {
                   reduce_locally({terms, result, count, type, op});
                 })

}  // namespace isomer::mpi

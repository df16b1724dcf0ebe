#include "mpi/collectives/reductions.hpp"

#include <algorithm>
#include <utility>

#include "mpi/abi/habits.hpp"
#include "mpi/collectives/roles.hpp"
#include "util/small_array.hpp"

namespace isomer::mpi {
namespace {

layout::Buffer result_buffer(const ReduceArguments& given, MPI_Count count) {
  const layout::Buffer result = buffer_of(given.result, count, given.type);
  if (given.terms == given.result && result.size != 0 &&
      (count != 1 || !faces::habits.has_aliased_terms)) {
    fail(MPI_ERR_BUFFER, "the terms and the result are both at {}: use MPI_IN_PLACE", given.terms);
  }
  return result;
}

/// For a rank that gets no result, and whose result buffer may be anything.
Operands decode_terms(const ReduceArguments& given) {
  return {Combiner(given.op, given.type), buffer_of(given.terms, given.count, given.type), {}};
}

ReduceScatter with_counts(const Communicator& comm, const ReduceArguments& given,
                          std::vector<std::size_t> counts) {
  MPI_Count total = 0;
  for (const std::size_t count : counts) {
    if (__builtin_add_overflow(total, count, &total)) {
      fail(MPI_ERR_COUNT, "count {} and those before it do not fit in memory", count);
    }
  }
  const auto own = static_cast<MPI_Count>(counts[static_cast<std::size_t>(comm.rank())]);
  const layout::Buffer result = result_buffer(given, own);
  const void* const terms = is_in_place(comm, given.terms) ? given.result : given.terms;
  return {{Combiner(given.op, given.type), buffer_of(terms, total, given.type), result},
          std::move(counts)};
}

Operands decode_both(const ReduceArguments& given) {
  const layout::Buffer result = result_buffer(given, given.count);
  return {Combiner(given.op, given.type),
          given.terms == MPI_IN_PLACE ? result : buffer_of(given.terms, given.count, given.type),
          result};
}

}  // namespace

Operands decode_allreduce(const Communicator& comm, const ReduceArguments& given) {
  is_in_place(comm, given.terms);  // for its check
  return decode_both(given);
}

Operands decode_reduce(const Communicator& comm, const ReduceArguments& given, int root) {
  if (role_in(comm, root) != Role::root) return decode_terms(given);
  if (!comm.is_inter()) return decode_both(given);
  return {Combiner(given.op, given.type), {}, buffer_of(given.result, given.count, given.type)};
}

void reduce_locally(const ReduceArguments& given) {
  if (given.terms == MPI_IN_PLACE) fail(MPI_ERR_BUFFER, "inbuf cannot be MPI_IN_PLACE");
  const auto [combiner, terms, result] = decode_both(given);
  if (terms.size == 0) return;
  const layout::Reduction reduction = combiner.reduction();
  const std::size_t element = reduction.element_size;
  if (terms.is_contiguous())
    return reduction(terms.origin, result.origin, result.origin, terms.size / element);
  const std::size_t step =
      std::min(std::max(64 * kibibyte / element, std::size_t{1}) * element, terms.size);
  const Scratch left(step);
  const Scratch right(step);
  for (std::size_t done = 0; done < terms.size; done += step) {
    const std::size_t size = std::min(step, terms.size - done);
    terms.pack(done, left.bytes().first(size));
    result.pack(done, right.bytes().first(size));
    reduction(left.data(), right.data(), right.data(), size / element);
    result.unpack(done, right.bytes().first(size));
  }
}

Operands decode_exclusive_scan(const Communicator& comm, ReduceArguments given) {
  if (comm.rank() != 0) return decode_both(given);
  if (given.terms == MPI_IN_PLACE) given.terms = given.result;
  return decode_terms(given);
}

ReduceScatter decode_reduce_scatter(const Communicator& comm, const ReduceArguments& given) {
  const auto members = static_cast<std::size_t>(comm.size());
  return with_counts(comm, given, std::vector(members, checked_count(given.count)));
}

ReduceScatter decode_reduce_scatter(const Communicator& comm, const ReduceArguments& given,
                                    Numbers counts) {
  counts.checked("recvcounts");
  std::vector<std::size_t> checked(static_cast<std::size_t>(comm.size()));
  for (int member = 0; std::size_t & count : checked) count = checked_count(counts[member++]);
  return with_counts(comm, given, std::move(checked));
}

}  // namespace isomer::mpi

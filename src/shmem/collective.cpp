#include "shmem/collective.hpp"

#include <cstring>
#include <utility>
#include <vector>

#include "collectives/announce.hpp"
#include "platform/copy.hpp"
#include "shmem/arguments.hpp"
#include "util/error.hpp"

namespace isomer::shmem {
namespace {

using collectives::Group;

/// The bytes that `count` elements take. Buffers may be null if that is 0.
std::size_t checked_size(const Arrays& arrays) {
  const std::size_t size = bytes_in(arrays.count, arrays.element);
  if (size != 0) {
    required(static_cast<const std::byte*>(arrays.dest), "dest");
    required(static_cast<const std::byte*>(arrays.source), "source");
  }
  return size;
}

std::size_t member_count(const Group& group) { return static_cast<std::size_t>(group.size()); }

using layout::buffer_at;

/// Calls of a `kind` match whatever their types, so only the bytes count.
[[gnu::noinline]] void announce_arrays(Group& group, const char* kind, const Arrays& arrays,
                                       checks::Arguments others = {}) {
  others.push_back(
      checks::argument("size", fmt::format("{} bytes", bytes_in(arrays.count, arrays.element))));
  collectives::announce(group, std::move(others), kind);
}

[[gnu::noinline]] void announce_broadcast(Group& group, const Arrays& arrays, int root) {
  announce_arrays(group, "broadcast", arrays,
                  {checks::argument("root", fmt::format("root {}", root))});
}

/// The call's name gives the type and the operation.
[[gnu::noinline]] void announce_reduction(Group& group, const Arrays& arrays) {
  collectives::announce(group,
                        {checks::argument("count", fmt::format("a count of {}", arrays.count))});
}

[[gnu::noinline]] void announce_alltoall(Group& group, const Arrays& arrays,
                                         std::ptrdiff_t dest_stride, std::ptrdiff_t source_stride) {
  announce_arrays(
      group, "alltoall", arrays,
      {checks::argument("strides", fmt::format("dst {} and sst {}", dest_stride, source_stride))});
}

}  // namespace

void announce_meeting(Group& group, const char* kind) { collectives::announce(group, {}, kind); }

void broadcast(Group& group, const Arrays& arrays, int root, RootDest root_dest) {
  if (root < 0 || root >= group.size()) {
    fail("PE_root {} is out of range: {} PEs take part", root, group.size());
  }
  const std::size_t size = bytes_in(arrays.count, arrays.element);
  if (checks::enabled) announce_broadcast(group, arrays, root);
  if (size == 0) return;
  if (group.own_index() != root) {
    return collectives::broadcast(
        group, {&required(static_cast<std::byte*>(arrays.dest), "dest"), size}, root);
  }
  // The root's data is only read.
  collectives::broadcast(group, bytes_at(const_cast<void*>(arrays.source), checked_size(arrays)),
                         root);
  if (root_dest == RootDest::filled && arrays.dest != arrays.source) {
    copy_bytes(arrays.dest, arrays.source, size);
  }
}

void collect(Group& group, const Arrays& arrays) {
  const std::size_t own_size = checked_size(arrays);
  if (checks::enabled) announce_meeting(group, "collect");
  std::vector<std::size_t> sizes(member_count(group));
  collectives::allgather(group, bytes_of(own_size), sizes.data());

  std::vector<layout::Buffer> parts;
  parts.reserve(sizes.size());
  auto* next = static_cast<std::byte*>(arrays.dest);
  for (const std::size_t size : sizes) {
    if (size != 0) required(next, "dest");
    parts.push_back({next, size});
    next += size;
  }
  run_blocking(group, [&](const collectives::Call& call) {
    allgather(call, buffer_at(arrays.source, own_size), collectives::Parts(parts));
  });
}

void fcollect(Group& group, const Arrays& arrays) {
  const std::size_t size = checked_size(arrays);
  if (checks::enabled) announce_arrays(group, "fcollect", arrays);
  if (bytes_in(member_count(group), size) == 0) return;
  collectives::allgather(group, bytes_at(arrays.source, size), arrays.dest);
}

void alltoall(Group& group, const Arrays& arrays) { alltoalls(group, arrays, 1, 1); }

void alltoalls(Group& group, const Arrays& arrays, std::ptrdiff_t dest_stride,
               std::ptrdiff_t source_stride) {
  if (dest_stride < 1 || source_stride < 1) {
    fail("the strides dst {} and sst {} must be at least 1", dest_stride, source_stride);
  }
  if (checks::enabled) announce_alltoall(group, arrays, dest_stride, source_stride);

  const std::size_t each = checked_size(arrays);
  const std::size_t total = bytes_in(member_count(group), each);
  const std::size_t element = arrays.element;
  run_blocking(group, [&](const collectives::Call& call) {
    const auto with_stride = [&](const void* first, std::ptrdiff_t stride) {
      const layout::Buffer packed = buffer_at(first, total);
      return stride == 1
                 ? packed
                 : call.schedule.strided(packed.origin, element,
                                         stride_in_bytes(stride, element, total / element), total);
    };
    layout::Buffer source = with_stride(arrays.source, source_stride);
    const layout::Buffer dest = with_stride(arrays.dest, dest_stride);
    if (arrays.source == arrays.dest) {  // it may be so on some PEs only
      const layout::Buffer copy = call.schedule.temporary(total);
      call.schedule.copy(copy, std::exchange(source, copy));
    }
    collectives::alltoall(call, {source, each}, {dest, each});
  });
}

void reduce(Group& group, const Arrays& arrays, const layout::Reduction& reduction) {
  if (checks::enabled) announce_reduction(group, arrays);
  if (checked_size(arrays) == 0) return;
  collectives::allreduce(group, arrays.source, arrays.dest, arrays.count, reduction);
}

void scan(Group& group, const Arrays& arrays, const layout::Reduction& sum,
          collectives::Scan kind) {
  const std::size_t size = checked_size(arrays);
  if (checks::enabled) announce_reduction(group, arrays);
  if (size == 0) return;
  run_blocking(group, [&](const collectives::Call& call) {
    call.schedule.reduction = sum;
    collectives::scan(call, buffer_at(arrays.source, size), buffer_at(arrays.dest, size), kind);
  });
  // The empty sum is 0, which has no bit set in any type.
  if (kind == collectives::Scan::exclusive && group.own_index() == 0)
    std::memset(arrays.dest, 0, size);
}

}  // namespace isomer::shmem

#include "shmem/collective.hpp"

#include <cstring>
#include <utility>
#include <vector>

#include "collectives/announce.hpp"
#include "job/job.hpp"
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

/// For checks: fails unless a buffer is symmetric, and lies within one object.
symmetric::Place locate_buffer(const char* name, const void* address, std::size_t size,
                               symmetric::Access access) try {
  return symmetric::locate(address, size, job::rank(), access);
} catch (const Error& error) {
  fail("{}: {}", name, error.what());
}

/// All PEs must pass the same dest and the same source. One that is empty may be anything.
void add_buffer(checks::Arguments& arguments, const char* name, const void* address,
                std::size_t size, symmetric::Access access) {
  if (size == 0) return;
  const symmetric::Place place = locate_buffer(name, address, size, access);
  const std::uint64_t region = place.region;
  const std::uint64_t offset = place.offset;
  arguments.push_back({name, fmt::format("{} {}", region, offset),
                       region == 0 ? fmt::format("its {} at heap+{:#x}", name, offset)
                                   : fmt::format("its {} at {:#x} in static data", name, offset)});
}

/// The bytes from a buffer's first to its last.
struct Extents {
  std::size_t dest;
  std::size_t source;
};

void announce_buffers(Group& group, std::string_view kind, const Arrays& arrays, Extents extents,
                      checks::Arguments arguments) {
  add_buffer(arguments, "dest", arrays.dest, extents.dest, symmetric::Access::write);
  add_buffer(arguments, "source", arrays.source, extents.source, symmetric::Access::read);
  collectives::announce(group, std::move(arguments), kind);
}

/// Calls of one kind match whatever their types, so only the bytes count.
checks::Argument size_in_bytes(std::size_t size) {
  return checks::argument("size", fmt::format("{} bytes", size));
}

[[gnu::noinline]] void announce_broadcast(Group& group, const Arrays& arrays, std::size_t size,
                                          int root) {
  announce_buffers(group, "broadcast", arrays, {size, size},
                   {checks::argument("root", fmt::format("root {}", root)), size_in_bytes(size)});
}

/// The size of its dest is not known yet.
[[gnu::noinline]] void announce_collect(Group& group, const Arrays& arrays, std::size_t size) {
  announce_buffers(group, "collect", arrays, {size, size}, {});
}

[[gnu::noinline]] void announce_fcollect(Group& group, const Arrays& arrays, std::size_t size) {
  announce_buffers(group, "fcollect", arrays, {bytes_in(member_count(group), size), size},
                   {size_in_bytes(size)});
}

/// The call's name gives the type and the operation.
[[gnu::noinline]] void announce_reduction(Group& group, const Arrays& arrays) {
  const std::size_t size = checked_size(arrays);
  announce_buffers(group, {}, arrays, {size, size},
                   {checks::argument("count", fmt::format("a count of {}", arrays.count))});
}

[[gnu::noinline]] void announce_alltoall(Group& group, const Arrays& arrays,
                                         std::ptrdiff_t dest_stride, std::ptrdiff_t source_stride) {
  const std::size_t each = checked_size(arrays);
  const std::size_t count = bytes_in(member_count(group), each) / arrays.element;
  const auto extent = [&](std::ptrdiff_t stride) -> std::size_t {
    if (count == 0) return 0;
    const auto step = static_cast<std::size_t>(stride_in_bytes(stride, arrays.element, count));
    return (count - 1) * step + arrays.element;
  };
  announce_buffers(
      group, "alltoall", arrays, {extent(dest_stride), extent(source_stride)},
      {checks::argument("strides", fmt::format("dst {} and sst {}", dest_stride, source_stride)),
       size_in_bytes(each)});
}

}  // namespace

void announce_meeting(Group& group, const char* kind) { collectives::announce(group, {}, kind); }

void broadcast(Group& group, const Arrays& arrays, int root, RootDest root_dest) {
  if (root < 0 || root >= group.size()) {
    fail("PE_root {} is out of range: {} PEs take part", root, group.size());
  }
  const std::size_t size = bytes_in(arrays.count, arrays.element);
  if (checks::enabled) announce_broadcast(group, arrays, size, root);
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
  if (checks::enabled) announce_collect(group, arrays, own_size);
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
  if (checks::enabled && next != arrays.dest) {
    locate_buffer("dest", arrays.dest, address_of(next) - address_of(arrays.dest),
                  symmetric::Access::write);
  }
  run_blocking(group, [&](const collectives::Call& call) {
    allgather(call, buffer_at(arrays.source, own_size), collectives::Parts(parts));
  });
}

void fcollect(Group& group, const Arrays& arrays) {
  const std::size_t size = checked_size(arrays);
  if (checks::enabled) announce_fcollect(group, arrays, size);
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

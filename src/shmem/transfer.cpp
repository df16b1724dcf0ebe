#include "shmem/transfer.hpp"

namespace isomer::shmem {
namespace {

Strides strides_of(const StridedArray& blocks) {
  const std::size_t block = bytes_in(blocks.block, blocks.element);
  bytes_in(blocks.count, block);  // the total must not overflow either
  return {block, blocks.count, stride_in_bytes(blocks.dest_stride, blocks.element, blocks.count),
          stride_in_bytes(blocks.source_stride, blocks.element, blocks.count)};
}

}  // namespace

void put_blocks(Route route, void* dest, const void* source, const StridedArray& blocks) {
  rma::put_strided(route.stream, dest, source, strides_of(blocks), route.rank);
}

void get_blocks(Route route, void* dest, const void* source, const StridedArray& blocks) {
  rma::get_strided(route.stream, dest, source, strides_of(blocks), route.rank);
}

}  // namespace isomer::shmem

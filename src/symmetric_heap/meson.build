core_sources += files(
  'address.cpp',
  'arena.cpp',
  'block_bounds.cpp',
  'common_block.cpp',
  'executable.cpp',
  'heap.cpp',
  'pool.cpp',
  'range_allocator.cpp',
  'segment.cpp',
  'shared_place.cpp',
  'static_data.cpp',
)

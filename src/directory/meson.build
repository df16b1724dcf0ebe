mpi_sources += files(
  'cache.cpp',
  'directory.cpp',
  'hold.cpp',
  'memory.cpp',
  'placement.cpp',
  'state.cpp',
)

mpi_sources += files(
  'cache.cpp',
  'directory.cpp',
  'hold.cpp',
  'hold_check.cpp',
  'memory.cpp',
  'placement.cpp',
  'state.cpp',
)

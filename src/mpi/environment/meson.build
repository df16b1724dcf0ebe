mpi_sources += files(
  'hardware.cpp',
  'inquiries.cpp',
  'lifetime.cpp',
  'memory.cpp',
  'runtime.cpp',
  'state.cpp',
)

mpi_sources += files(
  'aggregation.cpp',
  'independent.cpp',
  'io_thread.cpp',
  'posix_file.cpp',
  'shared_pointer.cpp',
  'two_phase.cpp',
  'view.cpp',
)

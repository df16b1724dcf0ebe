mpi_sources += files(
  'calls.cpp',
  'hints.cpp',
  'info.cpp',
  'key_values.cpp',
  'launch_facts.cpp',
)

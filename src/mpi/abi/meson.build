mpi_sources += files(
  'conversions.cpp',
  'faces.cpp',
  'queries.cpp',
  'unsupported.cpp',
  'unsupported_jobs.cpp',
)

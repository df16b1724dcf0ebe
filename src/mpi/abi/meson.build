mpi_sources += files(
  'conversions.cpp',
  'faces.cpp',
  'queries.cpp',
)

mpi_sources += files(
  'access_calls.cpp',
  'faults.cpp',
  'file.cpp',
  'file_request.cpp',
  'file_transfer.cpp',
  'manipulation_calls.cpp',
  'representation.cpp',
  'view_calls.cpp',
)

mpi_sources += files(
  'collective_arguments.cpp',
  'collective_parts.cpp',
  'message_types.cpp',
  'watched_request.cpp',
)

mpi_sources += files(
  'collective_call.cpp',
  'collective_request.cpp',
  'movement_calls.cpp',
  'movements.cpp',
  'parts.cpp',
  'perform.cpp',
  'reduction_calls.cpp',
  'reductions.cpp',
  'steps.cpp',
)

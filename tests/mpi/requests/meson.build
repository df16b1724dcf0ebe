# The MPI library does not export its requests, so this test has a copy of its own.
unit_test_sources += files(
  '../../../src/mpi/calls/handle_number.cpp',
  '../../../src/mpi/calls/object.cpp',
  '../../../src/mpi/environment/state.cpp',
  '../../../src/mpi/errors/failure.cpp',
  '../../../src/mpi/requests/request.cpp',
  '../../../src/mpi/requests/task_request.cpp',
  'task_request_test.cpp',
)

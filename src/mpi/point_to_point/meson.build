mpi_sources += files(
  'blocking.cpp',
  'blocking_calls.cpp',
  'buffered_calls.cpp',
  'exchange_calls.cpp',
  'nonblocking.cpp',
  'nonblocking_calls.cpp',
  'partitioned_calls.cpp',
  'persistent_calls.cpp',
  'poisoned_receive.cpp',
  'probe_calls.cpp',
  'send_buffer.cpp',
)

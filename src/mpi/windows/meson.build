mpi_sources += files(
  'accumulate.cpp',
  'creation_calls.cpp',
  'delayed.cpp',
  'epoch_calls.cpp',
  'memory.cpp',
  'notification_calls.cpp',
  'property_calls.cpp',
  'transfer.cpp',
  'transfer_calls.cpp',
  'window.cpp',
)

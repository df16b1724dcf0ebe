mpi_sources += files(
  'attachments.cpp',
  'epochs.cpp',
  'kept_lock.cpp',
  'locks.cpp',
  'roster.cpp',
  'target_side.cpp',
  'transfers.cpp',
  'update.cpp',
  'window.cpp',
)

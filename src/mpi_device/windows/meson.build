window_target_sources = files('attachments.cpp', 'target_side.cpp', 'update.cpp')  # fuzzed too

mpi_sources += window_target_sources + files(
  'epochs.cpp',
  'kept_lock.cpp',
  'locks.cpp',
  'operations.cpp',
  'window.cpp',
  'window_check.cpp',
)

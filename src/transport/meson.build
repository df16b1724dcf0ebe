core_sources += files(
  'backlog.cpp',
  'endpoint.cpp',
  'endpoints.cpp',
  'introductions.cpp',
  'progress_thread.cpp',
)

subdir('shm')
subdir('ucx')

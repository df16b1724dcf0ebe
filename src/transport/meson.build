core_sources += files(
  'backlog.cpp',
  'endpoint.cpp',
  'endpoints.cpp',
  'progress_thread.cpp',
)

subdir('shm')
subdir('ucx')

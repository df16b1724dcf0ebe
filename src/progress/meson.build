core_sources += files(
  'doorbell.cpp',
  'engine.cpp',
  'program_tasks.cpp',
  'wait.cpp',
)

core_sources += files(
  'doorbell.cpp',
  'engine.cpp',
  'neighbours.cpp',
  'program_tasks.cpp',
  'wait.cpp',
  'yielding.cpp',
)

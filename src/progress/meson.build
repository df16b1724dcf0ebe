core_sources += files(
  'doorbell.cpp',
  'engine.cpp',
  'wait.cpp',
)

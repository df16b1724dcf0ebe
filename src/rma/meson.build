core_sources += files(
  'context.cpp',
  'context_set.cpp',
  'exposure.cpp',
  'one_sided.cpp',
  'origin.cpp',
  'pull.cpp',
  'runtime.cpp',
  'source_watch.cpp',
  'symmetric.cpp',
  'target.cpp',
)

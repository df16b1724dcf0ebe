core_sources += files(
  'call_site.cpp',
  'events.cpp',
  'long_wait.cpp',
  'statistics.cpp',
)

core_sources += files(
  'call_site.cpp',
  'long_wait.cpp',
  'statistics.cpp',
)

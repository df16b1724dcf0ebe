core_sources += files(
  'call_site.cpp',
  'events.cpp',
  'last_words.cpp',
  'long_wait.cpp',
  'statistics.cpp',
)

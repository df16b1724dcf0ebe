core_sources += files(
  'error.cpp',
  'standard_streams.cpp',
)

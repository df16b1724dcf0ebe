core_sources += files(
  'settings.cpp',
  'values.cpp',
)

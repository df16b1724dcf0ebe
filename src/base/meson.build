core_sources += files(
  'biased_lock.cpp',
  'call_site.cpp',
  'copy.cpp',
  'doorbell.cpp',
  'error.cpp',
  'long_copy.cpp',
  'long_wait.cpp',
  'progress.cpp',
  'settings.cpp',
  'settings_values.cpp',
  'strided_avx2.cpp',
  'wait.cpp',
)

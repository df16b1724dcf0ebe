core_sources += files(
  'biased_lock.cpp',
  'copy.cpp',
  'doorbell.cpp',
  'error.cpp',
  'progress.cpp',
  'settings.cpp',
  'settings_values.cpp',
  'strided_avx2.cpp',
  'wait.cpp',
)

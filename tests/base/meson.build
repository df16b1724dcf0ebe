unit_test_sources += files(
  'biased_lock_test.cpp',
  'copy_test.cpp',
  'error_test.cpp',
  'settings_test.cpp',
  'strided_kernels_test.cpp',
  'wait_test.cpp',
)

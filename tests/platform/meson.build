threaded_unit_tests = files('biased_lock_test.cpp')
unit_test_sources += threaded_unit_tests + files(
  'copy_test.cpp',
  'memory_limits_test.cpp',
  'strided_kernels_test.cpp',
  'unix_socket_test.cpp',
  'unmap_watch_test.cpp',
)

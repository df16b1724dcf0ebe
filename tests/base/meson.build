threaded_unit_tests = files('biased_lock_test.cpp', 'wait_test.cpp')
unit_test_sources += threaded_unit_tests + files(
  'copy_test.cpp',
  'error_test.cpp',
  'memory_limits_test.cpp',
  'settings_test.cpp',
  'strided_kernels_test.cpp',
  'unix_socket_test.cpp',
)

# For `scripts/sanitize thread`, which then need not build the libraries.
executable(
  'threaded_unit_tests',
  unit_main,
  threaded_unit_tests,
  base_sources,
  include_directories: source_includes,
  dependencies: [support_dep, fmt_dep, threads_dep],
  override_options: quick_to_compile,
  build_by_default: false,
)

unit_test_sources += files('wait_test.cpp')

# For `scripts/sanitize thread`, which then need not build the libraries.
executable(
  'threaded_unit_tests',
  unit_main,
  threaded_unit_tests,
  'wait_test.cpp',
  base_sources,
  include_directories: source_includes,
  dependencies: [support_dep, fmt_dep, hwloc_dep, threads_dep],
  override_options: quick_to_compile,
  build_by_default: false,
)

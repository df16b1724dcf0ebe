# scripts/test-verbs runs these inside a machine that has a verbs device.
card_scenarios = executable(
  'card_scenarios',
  'programs/card_scenarios.cpp',
  include_directories: test_includes,
  dependencies: library_deps,
  override_options: quick_to_compile,
)
executable(
  'verbs_tests',
  unit_main,
  'card_test.cpp',
  'kernel_test.cpp',
  'rdma_test.cpp',
  'suites_test.cpp',
  dependencies: support_dep,
  link_depends: [oshrun, network_module, malloc_module, card_scenarios, programs, isomer_tool, benchmarks['network']],
  override_options: quick_to_compile,
)

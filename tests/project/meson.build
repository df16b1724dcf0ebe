unit_test_sources += files(
  'build_systems_test.cpp',
  'install_test.cpp',
  'layers_test.cpp',
  'limits_test.cpp',
  'symbols_test.cpp',
  'test_runner_test.cpp',
)

job_programs += {'meet_limits': files('programs/meet_limits.c')}

unit_test_sources += files(
  'containers_test.cpp',
  'guest_test.cpp',
  'memory_test.cpp',
  'plugin_test.cpp',
)
job_programs += {
  'guest': files('programs/guest.cpp'),
  'memory_scenarios': files('programs/memory_scenarios.cpp'),
}

unit_test_sources += files('job_test.cpp', 'nodes_test.cpp', 'rank_list_test.cpp')
job_programs += {
  'job_scenarios': files('programs/job_scenarios.cpp'),
  'node_scenarios': files('programs/node_scenarios.cpp'),
}

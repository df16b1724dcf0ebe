unit_test_sources += files('habits_test.cpp', 'handover_test.cpp', 'lingering_test.cpp', 'lookout_test.cpp')
unit_test_sources += files('alarm_test.cpp', 'batch_test.cpp', 'devices_test.cpp', 'nodes_test.cpp')
unit_test_sources += files('company_test.cpp', 'fences_test.cpp', 'rhythm_test.cpp', 'network/two_hosts_test.cpp')

job_programs += {
  'host_filter_trial': files('programs/host_filter_trial.cpp') + host_filter_source,
  'rma_nodes': files('programs/nodes.cpp'),
}

rank_suites += {
  'rma': {
    'face': 'core',
    'sources': files(
      'access_test.cpp',
      'channel_test.cpp',
      'early_thread.cpp',
      'ordering_test.cpp',
      'promptness_test.cpp',
      'pull_test.cpp',
    ),
    'ranks': [2, 3],
    'env': [{}, {'TEST_EARLY_THREAD': '1', 'ISOMER_KERNEL_COPY': 'off'}],
  },
}

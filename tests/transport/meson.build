unit_test_sources += files(
  'backlog_test.cpp',
  'batch_test.cpp',
  'burst_history_test.cpp',
  'devices_test.cpp',
  'nodes_test.cpp',
  'stores_test.cpp',
  'takeover_timer_test.cpp',
  'two_hosts_test.cpp',
)

job_programs += {
  'host_filter_trial': files('programs/host_filter_trial.cpp') + host_filter_source,
  'transport_nodes': files('programs/nodes.cpp', '../rma/early_thread.cpp'),
}

rank_suites += {
  'transport': {
    'face': 'core',
    'carriers': ['messages'],
    'sources': files('endpoint_test.cpp'),
    'ranks': [2, 3],
    'any_size': true,
  },
}

unit_test_sources += files('jobs_test.cpp', 'transfer_jobs_test.cpp')
job_programs += {
  'echo': files('programs/echo.cpp'),
  'messages': files('programs/messages.cpp'),
  'transfers': files('programs/transfers.cpp'),
}
rank_suites += {
  'point_to_point': {
    'face': 'mpi',
    'every_policy': true,
    'sources': files(
      'bad_input_test.cpp',
      'buffered_test.cpp',
      'cancel_test.cpp',
      'exchange_test.cpp',
      'generalized_test.cpp',
      'large_counts_test.cpp',
      'messages_test.cpp',
      'persistent_test.cpp',
      'requests_test.cpp',
      'status_test.cpp',
    ),
    'ranks': [1, 2, 3],
    'any_size': true,
    'env': [
      {},
      {'ISOMER_POLLING': 'naive', 'ISOMER_UNEXPECTED_BUDGET': '0'},
      {'ISOMER_LANES': '0', 'ISOMER_KERNEL_COPY': 'off'},
    ],
  },
  # A suite of its own, so that every sender starts on the inbox.
  'matching_model': {
    'face': 'mpi',
    'every_policy': true,
    'scarce_lanes': true,
    'sources': files('matching_model_test.cpp'),
    'ranks': [2, 4],
    'env': [
      {},
      {'ISOMER_LANES': '0'},
      {'ISOMER_LANES': '1', 'ISOMER_UNEXPECTED_BUDGET': '16K'},
      {'ISOMER_POLLING': 'naive'},
    ],
  },
  'partitioned': {
    'face': 'mpi',
    'sources': files('partitioned_test.cpp'),
    'ranks': [1, 2, 3],
    'env': [{}, {'ISOMER_KERNEL_COPY': 'off', 'ISOMER_OVERSUBSCRIBED': 'off'}],
  },
  'partitioned_threads': {
    'face': 'mpi',
    'sources': files('partitioned_threads_test.cpp'),
    'ranks': [1, 2],
    'threads': true,
  },
  'point_to_point_threads': {
    'face': 'mpi',
    'every_policy': true,
    'sources': files('threads_test.cpp'),
    'ranks': [1, 2],
    'threads': true,
  },
}

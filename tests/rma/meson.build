unit_test_sources += files('rdma_jobs_test.cpp')
job_programs += {'rdma_scenarios': files('programs/rdma_scenarios.cpp')}

unit_test_sources += files('fences_test.cpp')

rank_suites += {
  'rma': {
    'face': 'core',
    'sources': files(
      'access_test.cpp',
      'early_thread.cpp',
      'ordering_test.cpp',
      'promptness_test.cpp',
      'pull_test.cpp',
    ),
    'ranks': [2, 3],
    'any_size': true,
    'env': [{}, {'TEST_EARLY_THREAD': '1', 'ISOMER_KERNEL_COPY': 'off'}],
  },
}

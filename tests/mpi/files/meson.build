unit_test_sources += files('file_jobs_test.cpp')
job_programs += {'file_scenarios': files('programs/file_scenarios.cpp')}
rank_suites += {
  'mpi_files': {
    'face': 'mpi',
    'sources': files(
      'access_test.cpp',
      'every_access_test.cpp',
      'faults_test.cpp',
      'properties_test.cpp',
      'view_model_test.cpp',
    ),
    'ranks': [1, 3, 6],
  },
}

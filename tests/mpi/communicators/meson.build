unit_test_sources += files('jobs_test.cpp')
job_programs += {'mpi_surroundings': files('programs/surroundings.cpp')}
rank_suites += {
  'mpi_communicators': {
    'face': 'mpi',
    'sources': files(
      'attributes_test.cpp',
      'creation_test.cpp',
      'deletion_test.cpp',
      'groups_test.cpp',
      'info_test.cpp',
      'inter_test.cpp',
    ),
    'ranks': [1, 2, 5],
    'any_size': true,
    'threads': true,
  },
}

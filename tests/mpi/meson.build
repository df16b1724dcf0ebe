unit_test_sources += files('lifetime_test.cpp')
job_programs += {'mpi_lifetime': files('programs/mpi_lifetime.cpp')}
rank_suites += {
  'mpi_local': {
    'face': 'mpi',
    'sources': files(
      'datatypes_test.cpp',
      'environment_test.cpp',
      'errors_test.cpp',
      'operations_test.cpp',
    ),
    'ranks': [2],
    'threads': true,
  },
  'mpi_collectives': {
    'face': 'mpi',
    'sources': files('movements_test.cpp', 'reductions_test.cpp'),
    'ranks': [1, 2, 3, 5],
    'any_size': true,
  },
}

subdir('collectives')
subdir('communicators')
subdir('datatypes')
subdir('abi')
subdir('files')
subdir('point_to_point')
subdir('processes')
subdir('requests')
subdir('tools')
subdir('topologies')
subdir('windows')

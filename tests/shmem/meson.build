unit_test_sources += files(
  'interface_test.cpp',
  'life_test.cpp',
  'misuse_test.cpp',
  'triplet_test.cpp',
)

rank_suites += {
  'shmem': {
    'face': 'shmem',
    'sources': files(
      'active_set_test.cpp',
      'atomic_test.cpp',
      'collective_test.cpp',
      'context_test.cpp',
      'lock_test.cpp',
      'memory_test.cpp',
      'notification_test.cpp',
      'team_test.cpp',
      'transfer_test.cpp',
      'wait_test.cpp',
    ),
    'ranks': [1, 2, 3, 5],
    'any_size': true,
  },
  'shmem_threads': {
    'face': 'shmem',
    'sources': files('threads_test.cpp'),
    'ranks': [1, 3],
    'threads': true,
  },
}

job_programs += {
  'shmem_generics': files('programs/generics.c'),
  'shmem_life': files('programs/life.cpp'),
  'shmem_misuse': files('programs/misuse.cpp'),
}

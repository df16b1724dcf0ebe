rank_suites += {
  'directory': {
    'face': 'mpi',
    'sources': files('cache_test.cpp', 'history_test.cpp', 'kind_test.cpp', 'misuse_test.cpp'),
    'ranks': [1, 2, 4],
    'threads': true,
  },
}

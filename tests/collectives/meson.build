rank_suites += {
  'collectives': {
    'face': 'core',
    'carriers': ['messages'],
    'sources': files('movement_test.cpp', 'reduction_test.cpp'),
    'ranks': [1, 2, 3, 5],
    'any_size': true,
  },
}

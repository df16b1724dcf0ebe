rank_suites += {
  'mpi_topologies': {
    'face': 'mpi',
    'carriers': ['messages'],
    'sources': files('graph_test.cpp', 'grid_test.cpp', 'large_forms_test.cpp'),
    'ranks': [1, 2, 6],
  },
}

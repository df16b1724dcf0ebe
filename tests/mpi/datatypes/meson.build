rank_suites += {
  'mpi_derived_types': {
    'face': 'mpi',
    'sources': files(
      'bad_input_test.cpp',
      'derived_test.cpp',
      'labels_test.cpp',
      'large_types_test.cpp',
      'model_test.cpp',
      'packing_test.cpp',
    ),
    'ranks': [2],
  },
}

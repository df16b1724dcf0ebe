unit_test_sources += files('huge_pages_test.cpp', 'pool_test.cpp', 'range_allocator_test.cpp')

rank_suites += {
  'symmetric_heap': {
    'face': 'core',
    'carriers': [],
    'sources': files('heap_test.cpp', 'static_data_test.cpp'),
    'ranks': [2],
    'env': [{}, {'SHMEM_SYMMETRIC_SIZE': '96M'}],
  },
}

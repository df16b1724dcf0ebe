unit_test_sources += files('abi_header_test.cpp', 'call_table_test.cpp', 'coverage_test.cpp')
job_programs += {'mpi_try_calls': files('programs/mpi_try_calls.cpp')}
rank_suites += {
  'mpi_abi': {
    'face': 'mpi',
    'sources': files('conversions_test.cpp', 'every_handle_test.cpp', 'queries_test.cpp'),
    'ranks': [1],
    'threads': true,
  },
}

unit_test_sources += files('start_up_test.cpp')
job_programs += {'mpi_tools': files('programs/mpi_tools.cpp')}
rank_suites += {
  'mpi_tool_interface': {
    'face': 'mpi',
    'sources': files('catalogue_test.cpp', 'events_test.cpp', 'variables_test.cpp'),
    'ranks': [1, 2],
    'threads': true,
    'env': [{'ISOMER_COUNTING': 'on', 'ISOMER_UNEXPECTED_BUDGET': '4KiB'}],
    'carriers': ['messages'],
  },
}

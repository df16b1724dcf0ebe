unit_test_sources += files('mistakes_test.cpp')
job_programs += {
  'mistakes': files(
    'programs/mistakes.cpp',
    'programs/mpi_mistakes.cpp',
    'programs/shmem_mistakes.cpp',
  ),
}

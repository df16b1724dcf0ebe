unit_test_sources += files('mistakes_test.cpp', 'places_test.cpp')
job_programs += {
  'mistakes': files(
    'programs/directory_mistakes.cpp',
    'programs/mistakes.cpp',
    'programs/mpi_mistakes.cpp',
    'programs/shmem_mistakes.cpp',
    'programs/window_mistakes.cpp',
  ),
}

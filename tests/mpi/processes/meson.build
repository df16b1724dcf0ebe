unit_test_sources += files('sessions_test.cpp', 'spawn_test.cpp')
job_programs += {
  'mpi_sessions': files('programs/mpi_sessions.cpp'),
  'mpi_spawn': files('programs/mpi_spawn.cpp'),
}

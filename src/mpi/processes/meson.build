mpi_sources += files('name_calls.cpp', 'ports.cpp', 'spawn.cpp')

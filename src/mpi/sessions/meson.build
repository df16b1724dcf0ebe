mpi_sources += files('calls.cpp', 'session.cpp')

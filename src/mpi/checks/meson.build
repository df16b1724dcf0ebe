mpi_sources += files('collective_arguments.cpp', 'message_types.cpp', 'watched_request.cpp')

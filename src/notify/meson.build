core_sources += files('queue.cpp')

core_sources += files('file.cpp', 'tuning.cpp')

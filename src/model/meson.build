core_sources += files('tuning.cpp')

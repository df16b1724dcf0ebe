core_sources += files('collectives.cpp', 'comparison.cpp', 'pairing.cpp')

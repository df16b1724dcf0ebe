core_sources += files('delays.cpp', 'lateness.cpp', 'poison.cpp', 'release_order.cpp')

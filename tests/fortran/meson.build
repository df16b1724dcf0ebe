unit_test_sources += files('bindings_test.cpp', 'programs_test.cpp')

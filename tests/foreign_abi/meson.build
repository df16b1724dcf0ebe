unit_test_sources += files('calls_test.cpp', 'facts_test.cpp', 'loader_test.cpp')

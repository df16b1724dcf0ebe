unit_test_sources += files('half_test.cpp', 'pattern_test.cpp', 'reduction_test.cpp')

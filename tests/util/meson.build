unit_test_sources += files('error_test.cpp', 'range_map_test.cpp')

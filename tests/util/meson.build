unit_test_sources += files('error_test.cpp')

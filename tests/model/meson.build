unit_test_sources += files('file_test.cpp')

unit_test_sources += files('applications_test.cpp', 'scale_test.cpp')

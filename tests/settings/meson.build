unit_test_sources += files('settings_test.cpp')

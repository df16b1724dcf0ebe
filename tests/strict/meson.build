unit_test_sources += files('lateness_test.cpp', 'luck_test.cpp', 'release_order_test.cpp')
job_programs += {'luck': files('programs/luck.cpp')}

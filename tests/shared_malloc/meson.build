unit_test_sources += files('shared_malloc_test.cpp')
job_programs += {'malloc_scenarios': files('programs/malloc_scenarios.cpp')}

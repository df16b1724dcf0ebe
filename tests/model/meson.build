unit_test_sources += model_costs + measure_rounds
unit_test_sources += files(
  'choice_test.cpp',
  'costs_test.cpp',
  'file_test.cpp',
  'rounds_test.cpp',
  'tool_test.cpp',
  'tuning_test.cpp',
)
job_programs += {'print_model': files('programs/print_model.cpp')}

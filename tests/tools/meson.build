unit_test_sources += oshrun_findings + oshrun_planning + oshrun_diagnosis
unit_test_sources += files(
  'binding_test.cpp',
  'crash_test.cpp',
  'diagnosis_test.cpp',
  'hand_over_test.cpp',
  'hang_test.cpp',
  'hosts_test.cpp',
  'installed_test.cpp',
  'kill_trials_test.cpp',
  'lost_output_test.cpp',
  'manual_test.cpp',
  'oshrun_ending_test.cpp',
  'oshrun_options_test.cpp',
  'oshrun_output_test.cpp',
  'oshrun_test.cpp',
  'report_findings_test.cpp',
  'report_test.cpp',
  'slurm_test.cpp',
  'users_sanitizers_test.cpp',
)
job_programs += {'report_scenarios': files('programs/report_scenarios.cpp')}
job_programs += {'hangs': files('programs/hangs.cpp')}
job_programs += {'endless_traffic': files('programs/endless_traffic.c')}

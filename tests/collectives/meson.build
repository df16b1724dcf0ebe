unit_test_sources += files('scale_test.cpp')
job_programs += {'collective_scale': files('programs/scale_scenarios.cpp')}

rank_suites += {
  'collectives': {
    'face': 'core',
    'sources': files('movement_test.cpp', 'reduction_test.cpp'),
    'ranks': [1, 2, 3, 5],
    'any_size': true,
  },
}

# It takes tens of millions of steps, so unlike the other tests it is optimised.
collective_simulator = executable(
  'collective_simulator',
  unit_main,
  'simulator/cluster.cpp',
  'simulator/costs_test.cpp',
  'simulator/data_run.cpp',
  'simulator/loggp_run.cpp',
  'simulator/results_test.cpp',
  dependencies: [support_dep, core_dep],
  override_options: ['optimization=1'] + in_units,
)
test('collective_simulator', collective_simulator, suite: 'unit', is_parallel: false, timeout: 600)

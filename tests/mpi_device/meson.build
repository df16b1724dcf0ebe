unit_test_sources += files('frame_test.cpp', 'lane_test.cpp', 'scale_test.cpp')
job_programs += {'all_to_all': files('programs/all_to_all.cpp')}

rank_suites += {
  'mpi_device': {
    'face': 'core',
    'sources': files('device_test.cpp'),
    'ranks': [1, 2, 4],
    'any_size': true,
    'scarce_lanes': true,
    'env': [
      {},
      {'ISOMER_LANES': '1', 'ISOMER_UNEXPECTED_BUDGET': '64K'},
      {'ISOMER_POLLING': 'doorbell'},
    ],
  },
}

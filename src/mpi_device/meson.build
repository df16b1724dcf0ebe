core_sources += files(
  'arrival.cpp',
  'device.cpp',
  'frame.cpp',
  'lanes.cpp',
  'operation.cpp',
  'queue_lengths.cpp',
  'rdma_lane.cpp',
  'receive.cpp',
  'send.cpp',
  'state.cpp',
  'unexpected.cpp',
)

subdir('windows')

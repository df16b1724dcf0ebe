core_sources += files(
  'arrival.cpp',
  'cancellation.cpp',
  'claimed.cpp',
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

subdir('partitioned')
subdir('windows')

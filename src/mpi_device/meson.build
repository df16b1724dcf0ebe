core_sources += files(
  'arrival.cpp',
  'device.cpp',
  'lanes.cpp',
  'operation.cpp',
  'receive.cpp',
  'send.cpp',
  'state.cpp',
  'unexpected.cpp',
)

subdir('windows')

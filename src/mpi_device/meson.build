device_sources = files(
  'arrival.cpp',
  'device.cpp',
  'lanes.cpp',
  'operation.cpp',
  'receive.cpp',
  'send.cpp',
  'state.cpp',
  'unexpected.cpp',
)
mpi_sources += device_sources

subdir('windows')

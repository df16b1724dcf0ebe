device_sources = files(
  'arrival.cpp',
  'control.cpp',
  'device.cpp',
  'lanes.cpp',
  'operation.cpp',
  'peer.cpp',
  'receive.cpp',
  'send.cpp',
  'unexpected.cpp',
)
mpi_sources += device_sources

subdir('windows')

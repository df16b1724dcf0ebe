core_sources += files(
  'door.cpp',
  'kernel_copy.cpp',
  'shm_transport.cpp',
  'stores.cpp',
)

core_sources += files(
  'kernel_copy.cpp',
  'shm_transport.cpp',
  'stores.cpp',
)

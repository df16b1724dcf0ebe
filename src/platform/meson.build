core_sources += files(
  'biased_lock.cpp',
  'copy.cpp',
  'long_copy.cpp',
  'mappings.cpp',
  'memory_limits.cpp',
  'replace_file.cpp',
  'strided_avx2.cpp',
  'threads.cpp',
  'topology.cpp',
  'unix_socket.cpp',
  'unmap_watch.cpp',
)

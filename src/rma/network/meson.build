core_sources += files('loader.cpp')

host_filter_source = files('host_filter.cpp')  # tested without UCX too

network_sources = host_filter_source + files(
  'configuration.cpp',
  'link.cpp',
  'module.cpp',
  'rdma_carrier.cpp',
  'registrations.cpp',
  'ucx.cpp',
  'ucx_errors.cpp',
  'watcher.cpp',
  'worker.cpp',
)

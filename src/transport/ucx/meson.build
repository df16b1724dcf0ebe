core_sources += files('loader.cpp')

host_filter_source = files('host_filter.cpp')  # tested without UCX too

network_sources = host_filter_source + files(
  'configuration.cpp',
  'module.cpp',
  'network_thread.cpp',
  'registrations.cpp',
  'tagged_receives.cpp',
  'ucx.cpp',
  'ucx_errors.cpp',
  'ucx_rdma.cpp',
  'ucx_transport.cpp',
  'worker.cpp',
)

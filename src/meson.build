source_includes = include_directories('.')

# Each folder adds its files to the library that it belongs to.
core_sources = []
mpi_sources = []

subdir('base')
subdir('job')
subdir('layout')
subdir('matching')
subdir('model')
subdir('symmetric_heap')
subdir('rma')
subdir('collectives')
subdir('notify')
subdir('polling')
subdir('mpi_device')
subdir('shmem')
subdir('mpi')
subdir('directory')

core_exports = meson.current_source_dir() / 'libisomer.map'
libisomer = shared_library(
  'isomer',
  core_sources,
  include_directories: [source_includes, public_includes],
  dependencies: [fmt_dep, hwloc_dep, pmix_dep, threads_dep],
  link_args: ['-Wl,-Bsymbolic', '-Wl,--version-script=' + core_exports],
  link_depends: core_exports,
  override_options: in_units,
  soversion: 1,
  install: true,
  install_rpath: ':'.join(outside_library_folders),
)
isomer_dep = declare_dependency(
  link_with: libisomer,
  include_directories: [source_includes, public_includes],
  dependencies: [fmt_dep, threads_dep],
)

# Only jobs of several nodes load it, and so UCX.
network_module = shared_module(
  'isomer_network',
  network_sources,
  dependencies: [isomer_dep, ucx_dep],
  override_options: in_units,
  gnu_symbol_visibility: 'inlineshidden',
  install: true,
  install_rpath: ':'.join(['$ORIGIN'] + outside_library_folders),
)

mpi_exports = meson.current_source_dir() / 'libmpi_abi.map'
libmpi_abi = shared_library(
  'mpi_abi',
  mpi_sources,
  dependencies: [isomer_dep, hwloc_dep],
  link_args: '-Wl,--version-script=' + mpi_exports,
  link_depends: mpi_exports,
  override_options: in_units,
  soversion: 1,
  install: true,
  install_rpath: ':'.join(['$ORIGIN'] + outside_library_folders),
)
mpi_dep = declare_dependency(link_with: libmpi_abi, include_directories: public_includes)

source_includes = include_directories('.')

# Each folder adds its files to the library that it belongs to.
core_sources = []
shmem_sources = []
mpi_sources = []

subdir('util')
subdir('platform')
subdir('settings')
subdir('diagnostics')
subdir('progress')
base_sources = core_sources  # ThreadSanitizer's tests need no more
subdir('job')
subdir('layout')
subdir('matching')
subdir('model')
subdir('symmetric_heap')
subdir('transport')
subdir('strict')
subdir('rma')
subdir('checks')
subdir('notify')
subdir('polling')
subdir('mpi_device')
subdir('collectives')
sources_below_faces = core_sources + mpi_sources  # nor does the network's fuzzer
subdir('io')
subdir('shmem')
subdir('mpi')
subdir('directory')

# PMIx's thread, exit handlers and fork handlers lead into these libraries until the process is
# gone, so dlclose must leave them in place.
never_unloaded = '-Wl,-z,nodelete'

# What both faces stand on. Programs never link it, so its interface may change with any release.
core_exports = meson.current_source_dir() / 'libisomer_core.map'
libisomer_core = shared_library(
  'isomer_core',
  core_sources,
  cpp_args: folder_macros,
  include_directories: [source_includes, public_includes],
  dependencies: [fmt_dep, hwloc_dep, pmix_dep, threads_dep],
  link_args: [never_unloaded, '-Wl,-Bsymbolic', '-Wl,--version-script=' + core_exports],
  link_depends: core_exports,
  override_options: in_units,
  install: true,
  install_rpath: ':'.join(outside_library_folders),
)
core_dep = declare_dependency(
  link_with: libisomer_core,
  include_directories: [source_includes, public_includes],
  dependencies: [fmt_dep, threads_dep],
)

shmem_exports = meson.current_source_dir() / 'libisomer.map'
libisomer = shared_library(
  'isomer',
  shmem_sources,
  dependencies: core_dep,
  link_args: [never_unloaded, '-Wl,-Bsymbolic', '-Wl,--version-script=' + shmem_exports],
  link_depends: shmem_exports,
  override_options: in_units,
  soversion: 1,
  install: true,
  install_rpath: ':'.join(['$ORIGIN'] + outside_library_folders),
)
isomer_dep = declare_dependency(link_with: libisomer, dependencies: core_dep)

# Only jobs of several nodes load it, and so UCX.
# It names all of UCX's libraries. Otherwise the run path of a program that has a UCX of its own, as
# conda's Python has, would supply those that only UCX itself needs.
all_of_ucx = [
  '-L' + ucx_dep.get_variable(pkgconfig: 'libdir'),
  '-Wl,--push-state,--no-as-needed,-luct,-lucm,--pop-state',
]
network_exports = meson.current_source_dir() / 'libisomer_network.map'
network_module = shared_module(
  'isomer_network',
  network_sources,
  dependencies: [core_dep, ucx_dep],
  link_args: [all_of_ucx, '-Wl,--version-script=' + network_exports],
  link_depends: network_exports,
  override_options: in_units,
  gnu_symbol_visibility: 'inlineshidden',
  install: true,
  # Only a run path of its own keeps the program's out. The core is loaded already, and with $ORIGIN
  # Memcheck would report the loader's own strncmp.
  install_rpath: ucx_dep.get_variable(pkgconfig: 'libdir'),
)

lines_module = shared_module(
  'isomer_lines',
  'diagnostics/lines_module.cpp',
  'diagnostics/source_lines.cpp',
  include_directories: source_includes,
  dependencies: [fmt_dep, libdw_dep],
  override_options: in_units,
  gnu_symbol_visibility: 'inlineshidden',
  install: true,
)

mpi_exports = meson.current_source_dir() / 'libmpi_abi.map'
libmpi_abi = shared_library(
  'mpi_abi',
  mpi_sources,
  dependencies: [core_dep, hwloc_dep],
  link_args: [never_unloaded, '-Wl,--version-script=' + mpi_exports],
  link_depends: mpi_exports,
  override_options: in_units,
  soversion: 1,
  install: true,
  install_rpath: ':'.join(['$ORIGIN'] + outside_library_folders),
)
# For -lmpi. The program records the library's soname, so it never loads another MPI's libmpi.so.
install_symlink('libmpi.so', pointing_to: 'libmpi_abi.so', install_dir: get_option('libdir'))
mpi_dep = declare_dependency(link_with: libmpi_abi, include_directories: public_includes)

subdir('shared_malloc')
subdir('fortran')
subdir('foreign_abi')

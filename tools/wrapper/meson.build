# One program, which takes its language and its face from the name that it is called by.
wrapper = executable(
  'oshcc',
  'command.cpp',
  'flags.cpp',
  'main.cpp',
  'request.cpp',
  dependencies: tool_dep,
  override_options: in_units,
  install: true,
)
wrapper_aliases = ['oshc++', 'oshcxx', 'oshCC', 'mpicc', 'mpic++', 'mpicxx', 'mpifort', 'mpif90', 'mpif77']
foreach alias : wrapper_aliases
  install_symlink(alias, pointing_to: 'oshcc', install_dir: get_option('bindir'))
endforeach

# Meson may ask pkg-config for Open MPI by name before it tries mpicc. These answer in its place,
# from a folder that pkg-config searches only when told to.
foreach package, ours : {
  'ompi-c.pc': 'isomer-mpi.pc',
  'ompi-cxx.pc': 'isomer-mpi.pc',
  'ompi-fort.pc': 'isomer-mpifort.pc',
}
  install_symlink(
    package,
    pointing_to: '../../pkgconfig' / ours,
    install_dir: get_option('libdir') / 'isomer/meson',
  )
endforeach
